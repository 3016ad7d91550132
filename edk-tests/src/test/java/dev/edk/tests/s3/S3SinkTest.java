package dev.edk.tests.s3;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.dsl.*;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.tests.Sandboxed;
import dev.edk.tests.s3.Relay.Fate;
import dev.edk.tests.s3.Relay.Request;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A sink shows a whole object or none, and replaces only its own. */
class S3SinkTest extends Sandboxed {
    @Schema
    record Crate(long id) {}

    @Schema
    record OrderLine(long id) {}

    private static final String KEY = "out/crates.csv";

    private final Bucket bucket = S3Server.shared().bucket();

    private TemplatePart sink(String key, long id) {
        return new SinkBuilder("Out")
                .file(bucket.url(key))
                .from(source("In", CrateFields.TYPE, List.of(new Crate(id))));
    }

    private List<String> published() {
        return bucket.text(KEY).lines().toList();
    }

    @Test
    void theManualsExampleGoesFromABucketToABucket() {
        Bucket lake = S3Server.shared().bucket("acme-lake");
        lake.put("orders/2024/01.csv", "id\n3\n4\n");
        var orders = new SourceBuilder("Orders")
                .files(OrderLineFields.TYPE, "s3://acme-lake/orders", "**/*.csv")
                .outputStream();
        var report = new SinkBuilder("Report")
                .file("s3://acme-lake/reports/orders.parquet")
                .from(orders);
        box.deploy(report);
        assertThat(ids("orders.parquet", lake.bytes("reports/orders.parquet"))).containsExactly("3", "4");
    }

    /** As a plain DuckDB reads them. It would take the sandbox's name for a pattern. */
    private List<String> ids(String name, byte[] content) {
        return duck("SELECT id FROM '" + box.write("../" + name, content).normalize() + "'");
    }

    @Test
    void publishesWhenItsStreamChangesOrItsObjectIsGone() {
        box.deploy(sink(KEY, 1));
        assertThat(published()).containsExactly("id", "1");
        bucket.requests();
        box.deploy(sink(KEY, 1));
        assertThat(bucket.requests()).extracting(Request::method).containsOnly("HEAD");
        box.deploy(sink(KEY, 2));
        assertThat(published()).containsExactly("id", "2");
        assertThat(bucket.requests())
                .filteredOn(Request::completesUpload)
                .singleElement()
                .matches(request -> request.head().contains("If-Match"));
        bucket.delete(KEY);
        box.deploy(sink(KEY, 2));
        assertThat(published()).containsExactly("id", "2");
        assertThat(bucket.keys()).containsExactly(KEY);
        assertThat(bucket.uploads()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a.csv.gz", "v1.2 final.jsonl"})
    void writesTheFormatOfItsName(String key) {
        box.deploy(sink(key, 7));
        assertThat(ids(key, bucket.bytes(key))).containsExactly("7");
    }

    @Test
    void anotherWritersObjectIsReplacedOnlyWithLeave() {
        bucket.put(KEY, "theirs");
        assertThat(box.failure(sink(KEY, 1)).message()).contains(bucket.url(KEY), "this workspace did not write");
        box.edk.deploy(Template.of(sink(KEY, 1)), box.root, options().withOverwrite(true));
        assertThat(published()).containsExactly("id", "1");
        bucket.put(KEY, "edited");
        assertThat(box.failure(sink(KEY, 2)).message()).contains("was edited after it was published");
        assertThat(published()).containsExactly("edited");
    }

    @ParameterizedTest
    @CsvSource({
        "false, PUT, FILE_EXISTS",
        "true, PUT, FILE_EXISTS",
        "false, complete, NOT_PUBLISHED",
        "true, complete, NOT_PUBLISHED"
    })
    void aWriterThatGetsInFirstKeepsItsObject(boolean existed, String moment, Code code) {
        if (existed) {
            box.deploy(sink(KEY, 1));
        }
        bucket.before(
                moment.equals("PUT") ? request -> request.method().equals("PUT") : Request::completesUpload,
                () -> bucket.put(KEY, "theirs"));
        assertThat(box.failure(sink(KEY, 2)).code()).isEqualTo(code);
        assertThat(box.failure(sink(KEY, 2)).code()).isEqualTo(Code.FILE_EXISTS);
        assertThat(published()).containsExactly("theirs");
        assertThat(bucket.uploads()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"DENY, Grant s3:PutObject", "DROP, Check the network"})
    void aFailedUploadChangesNeitherTheObjectNorTheWorkspace(Fate fault, String fix) {
        box.deploy(sink(KEY, 1));
        Commit before = box.workspace().head();
        bucket.always(request -> request.method().equals("PUT"), fault);
        assertThat(box.failure(sink(KEY, 2)).render("error"))
                .contains("STORE_FAILURE", "Cannot write " + bucket.url(KEY), fix);
        assertThat(box.workspace().head()).isEqualTo(before);
        assertThat(published()).containsExactly("id", "1");
        assertThat(bucket.uploads()).isEmpty();
    }

    /** The network goes down at the last step, which the server may or may not have taken. */
    @ParameterizedTest
    @CsvSource({"false, 1", "true, 2"})
    void anUnknownOutcomeIsSettledByTheNextDeploy(boolean taken, String shown) {
        box.deploy(sink(KEY, 1));
        bucket.rule(request -> {
            if (!request.completesUpload()) {
                return Fate.PASS;
            }
            bucket.always(any -> true, Fate.DROP);
            return taken ? Fate.LOSE_REPLY : Fate.DROP;
        });
        assertThat(box.failure(sink(KEY, 2)).code()).isEqualTo(Code.NOT_PUBLISHED);
        assertThat(published()).containsExactly("id", shown);
        bucket.heal();
        box.deploy(sink(KEY, 3));
        assertThat(published()).containsExactly("id", "3");
    }

    @Test
    void aMissingBucketIsFoundBeforeAnyWork() {
        assertThat(box.failure(new SinkBuilder("Out")
                                .file("s3://no-such-bucket/a.csv")
                                .from(source("In", CrateFields.TYPE, List.of())))
                        .message())
                .contains("has no bucket no-such-bucket");
        assertThat(box.workspace().head().streams()).isEmpty();
    }

    @Test
    void aSinkWritesNothingThatASourceOrAnotherSinkHas() {
        bucket.put("in/a.csv", "id\n1\n");
        var rows = new SourceBuilder("In")
                .files(CrateFields.TYPE, bucket.url("in"), "*.csv")
                .outputStream();
        assertThat(box.failure(new SinkBuilder("Out")
                                .file(bucket.url("in/b.csv"))
                                .from(rows))
                        .message())
                .contains("which the template also reads as Source.In");
        assertThat(box.failure(
                                new SinkBuilder("One")
                                        .file(bucket.url("in.csv"))
                                        .from(rows),
                                new SinkBuilder("Two")
                                        .file(bucket.url("in.csv").replace("s3:", "s3a:"))
                                        .from(rows))
                        .message())
                .contains("which this template also writes");
        assertThat(bucket.keys()).containsExactly("in/a.csv");
    }
}
