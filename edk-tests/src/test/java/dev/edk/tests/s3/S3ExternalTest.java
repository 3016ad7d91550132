package dev.edk.tests.s3;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import dev.edk.tests.s3.Relay.Fate;
import dev.edk.tests.s3.Relay.Request;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Parquet that is read where it lies in a bucket: through the cache on the embedded engine, and by Spark's tasks themselves. */
@Tag("engine")
class S3ExternalTest extends Sandboxed {
    @Schema
    record Haul(String port, long tons) {}

    /** Its unread column makes the file far larger than its footer. */
    private static final String WIDE = "SELECT range AS tons, md5(range::VARCHAR) AS unread FROM range(50000)";

    private final Bucket bucket = S3Server.shared().bucket();
    private final CollectionStream<HaulFields> hauls = new SourceBuilder("Hauls")
            .external(HaulFields.TYPE, bucket.url("hauls"))
            .outputStream();

    private TemplatePart totals() {
        return from("Totals", hauls).aggregate(f -> f.port, f -> new Row() {
            IntegerExpr tons = Sum(f.tons);
            StringExpr file = Maximum(Expressions.FileOf(f));
        });
    }

    /** A request for rows, as opposed to the end of a file. */
    private static boolean readsRows(Request request) {
        return request.head().matches("(?is).*\nRange: bytes=[04]-.*") && request.bytes() > 4;
    }

    @Test
    void partitionsAreColumnsAndTheETagsAreTheFingerprint() {
        bucket.putParquet("hauls/port=a%2Fb +é/p.parquet", WIDE);
        bucket.putParquet("hauls/port=c/000000_0", "SELECT 7 AS tons");
        bucket.put("hauls/_SUCCESS", "");
        bucket.put("hauls/README", "not data");
        box.deploy(totals());
        // 0 + 1 + ... + 49,999
        assertThat(box.rows("Totals"))
                .containsExactly("a/b +é,1249975000,port=a%2Fb +é/p.parquet", "c,7,port=c/000000_0");
        assertThat(box.stored("Source.Hauls").files()).isEmpty();
        long read = bucket.requests().stream().mapToLong(Request::bytes).sum();
        assertThat(read < bucket.bytes("hauls/port=a%2Fb +é/p.parquet").length)
                .as("whether the unread column stayed in the store")
                .isEqualTo(SPARK);

        box.deploy(totals());
        assertThat(bucket.requests()).allMatch(request -> request.bytes() <= 4);
        assertThat(box.rows("Source.Hauls")).hasSize(50_001);

        bucket.putParquet("hauls/port=c/000000_0", "SELECT 8 AS tons");
        assertThat(problem(() -> box.rows("Source.Hauls")).code()).isEqualTo(Code.FILE_CHANGED);
        box.deploy(totals());
        assertThat(box.rows("Totals")).last().isEqualTo("c,8,port=c/000000_0");
    }

    @Test
    void aScanReadsTheVersionThatWasCheckedOrFails() {
        bucket.putParquet("hauls/port=a/p.parquet", WIDE);
        bucket.before(
                S3ExternalTest::readsRows,
                () -> bucket.putParquet("hauls/port=a/p.parquet", WIDE + " WHERE range > 5"));
        assertThat(box.failure(totals()).render("error"))
                .contains("FILE_CHANGED", bucket.url("hauls/port=a/p.parquet"));

        bucket.always(S3ExternalTest::readsRows, Fate.DENY);
        assertThat(box.failure(totals()).render("error"))
                .contains("STORE_FAILURE", "Cannot read " + bucket.url("hauls/port=a/p.parquet"), "Grant s3:GetObject");
        assertThat(box.workspace().head().streams()).isEmpty();
        S3Server.assertNoCredentialsIn(box.root);
    }

    @Test
    void aFileThatMustBeConvertedIsCopiedAndABadOneIsNamed() {
        bucket.putParquet("hauls/port=a/p.parquet", "SELECT 2::DOUBLE AS tons");
        box.deploy(hauls);
        assertThat(box.rows("Source.Hauls")).containsExactly("a,2");
        assertThat(box.stored("Source.Hauls").files()).isNotEmpty();

        bucket.putParquet("hauls/port=a/p.parquet", "SELECT NULL::BIGINT AS tons");
        assertThat(box.failure(hauls).location().file()).isEqualTo(bucket.url("hauls/port=a/p.parquet"));
        bucket.putParquet("hauls/port=a/p.parquet", "SELECT 2 AS kilos");
        assertThat(box.failure(hauls).render("error")).contains("MISSING_COLUMN", bucket.url("hauls/port=a/p.parquet"));
        bucket.put("hauls/port=a/p.parquet", "PAR1 and then half a file");
        assertThat(box.failure(hauls).render("error"))
                .contains("not a whole Parquet file", bucket.url("hauls/port=a/p.parquet"));
    }
}
