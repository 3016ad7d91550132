package dev.edk.tests.s3;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.tests.Sandbox;
import dev.edk.tests.s3.Relay.Fate;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A bucket as the place that Spark's driver and executors share. ClusterTest does the same across processes. */
@Tag("spark")
class S3StagingTest {
    @Schema
    record Pallet(long bay, long boxes) {}

    private final Bucket bucket = S3Server.shared().bucket();
    private Sandbox box;

    @BeforeEach
    void open(@TempDir Path folder) {
        box = new Sandbox(folder, settings("spark").withStagingUrl(bucket.url("stage 5%${x}")));
    }

    private static TemplatePart large(long least) {
        var bays = from(
                        "Bays",
                        source("In", PalletFields.TYPE, List.of(new Pallet(1, 2), new Pallet(1, 3), new Pallet(2, 4))))
                .aggregate(f -> f.bay, f -> new Row() {
                    IntegerExpr boxes = Sum(f.boxes);
                });
        return from("Large", bays.outputStream()).filter(f -> f.boxes.greaterThanOrEqualTo(least));
    }

    @Test
    void resultsComeBackAndOnlyWhatWasStagedIsSwept() {
        bucket.put("stage 5%${x}/theirs", "kept");
        box.deploy(large(5));
        assertThat(box.rows("Large")).containsExactly("1,5");
        assertThat(bucket.requests())
                .as("the source is uploaded, but not Bays, which the executors wrote")
                .filteredOn(request ->
                        request.method().equals("PUT") && request.target().contains("/in-"))
                .hasSize(1);

        bucket.always(request -> request.deletes(), Fate.DENY);
        box.deploy(large(6));
        assertThat(box.rows("Large")).isEmpty();
        assertThat(bucket.keys()).hasSizeGreaterThan(1);

        bucket.always(
                request -> request.method().equals("PUT") && request.target().contains("/out-"), Fate.DENY);
        assertThat(box.failure(large(4)).render("error"))
                .contains("STORE_FAILURE", "On an executor: Cannot write " + bucket.url("stage"), "Grant s3:PutObject");
        assertThat(box.rows("Large")).isEmpty();
        assertThat(bucket.keys()).containsExactly("stage 5%${x}/theirs");
        S3Server.assertNoCredentialsIn(box.root);
    }
}
