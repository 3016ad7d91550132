package dev.edk.tests.bucket;

import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Batch;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.TemplatePart;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.s3.Relay.Fate;
import java.nio.file.Files;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Spark reads and writes a workspace's objects where they lie. ClusterTest does the same across processes. */
@Tag("spark")
class SparkBucketTest extends InBucket {
    private static TemplatePart sums() {
        var deposits = new SourceBuilder("Deposits").feed(DepositFields.TYPE).outputStream();
        var sums = from("Sums", deposits).aggregate(f -> f.cents, f -> new Row() {
            IntegerExpr sum = Sum(f.cents);
        });
        return from("Total", sums.outputStream()).aggregate(f -> Sum(f.sum));
    }

    @Test
    @AlwaysMerging
    void noResultOfABuildOrAMergeComesToTheDriver() {
        box.deploy(sums());
        add(box, 1);
        for (long cents : new long[] {2, 1}) {
            assertThat(newMachine().edk.write(adding(Batch.of(), cents)).action("Pipeline.Sums"))
                    .isEqualTo(Action.MERGED);
        }
        List<String> results = box.workspace().history().stream()
                .flatMap(commit -> Stream.of("Pipeline.Sums", "Pipeline.Total").map(commit::stream))
                .flatMap(StoredStream::allFiles)
                .map(file -> HexFormat.of().formatHex(bucket.bytes(PREFIX + "/data/" + file.name())))
                .toList();
        assertThat(FileUtils.listFiles(root.toFile(), null, true))
                .as("the driver's caches, which have the feed")
                .isNotEmpty()
                .extracting(file -> HexFormat.of().formatHex(Files.readAllBytes(file.toPath())))
                .doesNotContainAnyElementsOf(results);
        assertThat(keys()).noneMatch(key -> key.startsWith("scratch/"));
        assertThat(keys()).filteredOn(key -> key.startsWith("data/")).hasSameElementsAs(needed());
        assertThat(totalOf(newMachine())).isEqualTo(4);
        assertThat(box.edk.verify()).isEqualTo(needed().size());
    }

    @Test
    void anExecutorThatMayNotWriteChangesNothing() {
        box.deploy(sums());
        AtomicInteger uploads = new AtomicInteger();
        // The driver uploads the batch, and executors the first result.
        bucket.always(request -> request.writes("data") && uploads.getAndIncrement() > 1, Fate.DENY);
        assertThat(problem(() -> add(box, 1)).render("error"))
                .contains("On an executor: Cannot write " + place + "/data/", "Grant s3:PutObject");
        assertThat(totalOf(box)).isZero();
    }
}
