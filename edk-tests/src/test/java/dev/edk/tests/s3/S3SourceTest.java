package dev.edk.tests.s3;

import static dev.edk.tests.Sandbox.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.internal.store.Requests;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.tests.Sandboxed;
import dev.edk.tests.cli.Shell;
import dev.edk.tests.s3.Relay.Fate;
import dev.edk.tests.s3.Relay.Request;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import java.util.stream.IntStream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Files that are copied in from a bucket, and the ways in which that fails. */
class S3SourceTest extends Sandboxed {
    @Schema
    record Parcel(long id, long grams) {}

    private final Bucket bucket = S3Server.shared().bucket();

    private static TemplatePart file(String url) {
        return new SourceBuilder("In").file(ParcelFields.TYPE, url);
    }

    private TemplatePart files(String folder, String glob) {
        return new SourceBuilder("In").files(ParcelFields.TYPE, bucket.url(folder), glob);
    }

    private List<String> downloads() {
        return bucket.requests().stream()
                .filter(request -> request.bytes() > 0)
                .map(request -> request.target().replaceFirst(".*/", ""))
                .toList();
    }

    @Test
    void onlyAnObjectWithANewETagIsRead() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream out = new GZIPOutputStream(packed)) {
            out.write("grams,id\n20,2\n".getBytes(UTF_8));
        }
        bucket.put("in/a b+é.csv", "id,grams\n1,10\n");
        bucket.put("in/deep/b.csv.gz", packed.toByteArray());
        bucket.putParquet("in/c.parquet", "SELECT 3 AS id, 30 AS grams");
        List.of("in/_SUCCESS", "in/.hidden.csv", "in/_temporary/0/d.csv", "in/d.csv.tmp", "in-2/e.csv")
                .forEach(key -> bucket.put(key, "unread"));
        bucket.put("in/empty/", "");
        box.deploy(files("in/", "**"));
        assertThat(box.rows("Source.In")).containsExactly("1,10", "3,30", "2,20");
        assertThat(downloads()).containsExactlyInAnyOrder("a b+é.csv", "b.csv.gz", "c.parquet");

        assertThat(box.deploy(files("in/", "**")).action("Source.In")).isEqualTo(Action.UNCHANGED);
        assertThat(bucket.requests()).allMatch(Request::lists);

        bucket.put("in/a b+é.csv", "id,grams\n1,11\n");
        bucket.delete("in/c.parquet");
        box.deploy(files("in/", "**"));
        assertThat(box.rows("Source.In")).containsExactly("1,11", "2,20");
        assertThat(downloads()).containsExactly("a b+é.csv");
    }

    @Test
    void aListingGoesPastItsFirstPage() {
        Requests.forEach(IntStream.range(0, 1000).boxed().toList(), i -> bucket.put("in/m" + i, ""));
        bucket.put("in/a.csv", "id,grams\n1,10\n");
        bucket.put("in/z.csv", "id,grams\n2,20\n");
        box.deploy(files("in", "*.csv"));
        assertThat(box.rows("Source.In")).containsExactly("1,10", "2,20");
        assertThat(bucket.requests()).anyMatch(request -> request.target().contains("continuation-token"));
    }

    @Test
    void aBadCellIsPlacedInItsObject() {
        bucket.put("a.csv", "id,grams\n1,10\n2,heavy\n");
        Diagnostic problem = box.failure(file(bucket.url("a.csv")));
        assertThat(problem.code()).isEqualTo(Code.BAD_VALUE);
        assertThat(problem.location()).hasToString(bucket.url("a.csv") + ":3");
    }

    @Test
    void anObjectThatIsReplacedAfterItWasSeenIsNotRead() {
        bucket.put("a.csv", "id,grams\n1,10\n");
        bucket.before(request -> request.reads("a.csv"), () -> bucket.put("a.csv", "id,grams\n1,99\n"));
        assertThat(box.failure(file(bucket.url("a.csv"))).code()).isEqualTo(Code.FILE_CHANGED);
        box.deploy(file(bucket.url("a.csv")));
        assertThat(box.rows("Source.In")).containsExactly("1,99");
    }

    @Test
    void whatIsMissingIsNamed() {
        assertThat(box.failure(file("s3://no-such-bucket/a.csv")).render("error"))
                .contains("FILE_NOT_FOUND", "s3://no-such-bucket/a.csv", "has no bucket no-such-bucket", "create it");
        assertThat(box.failure(new SourceBuilder("In").external(ParcelFields.TYPE, "s3://no-such-bucket"))
                        .message())
                .contains("Cannot list s3://no-such-bucket", "has no bucket");
        assertThat(box.failure(file(bucket.url("a.csv"))).message())
                .contains("There is no object " + bucket.url("a.csv"));
        assertThat(box.failure(files("in", "*.csv")).message())
                .contains("No object in " + bucket.url("in/") + " matches");
    }

    @ParameterizedTest
    @CsvSource({
        "DENY, denied the request, Grant s3:GetObject",
        "DROP, the connection to http://127.0.0.1, Check the network",
        "THROTTLE, answered SlowDown, Try again later"
    })
    void aLastingFaultNamesThePlaceAndTheFixAndChangesNothing(Fate fault, String cause, String fix) {
        bucket.put("a.csv", "id,grams\n1,10\n");
        box.deploy(file(bucket.url("a.csv")));
        Commit before = box.workspace().head();
        bucket.put("a.csv", "id,grams\n1,11\n");
        bucket.always(request -> request.reads("a.csv"), fault);

        Diagnostic problem = box.failure(file(bucket.url("a.csv")));
        assertThat(problem.code()).isEqualTo(Code.STORE_FAILURE);
        assertThat(problem.message()).contains("Cannot read " + bucket.url("a.csv"), cause);
        assertThat(problem.help()).contains(fix);
        assertThat(box.workspace().head()).isEqualTo(before);
        assertThat(box.rows("Source.In")).containsExactly("1,10");
        assertThat(problem.render("error")).doesNotContain(S3Server.KEY_ID);
        S3Server.assertNoCredentialsIn(box.root);
    }

    @Test
    void wrongCredentialsAreSaidToBeWrong() {
        bucket.put("a.csv", "id,grams\n1,10\n");
        System.setProperty("aws.secretAccessKey", "mistyped");
        try {
            assertThat(box.failure(file(bucket.url("a.csv"))).render("error"))
                    .contains("does not accept the credentials (SignatureDoesNotMatch)", "AWS_PROFILE")
                    .doesNotContain("mistyped", S3Server.KEY_ID);
        } finally {
            System.setProperty("aws.secretAccessKey", S3Server.SECRET);
        }
    }

    @ParameterizedTest
    @CsvSource({"s3://id:hush@bucket/a.csv, not the name of a bucket", "gs://hush/a.csv, cannot start with gs://"})
    void aTemplateTakesNoOtherUrl(String url, String words) {
        for (Runnable author : List.<Runnable>of(
                () -> Template.of(file(url)),
                () -> Template.of(new SourceBuilder("In").external(ParcelFields.TYPE, url)),
                () -> Template.of(new SinkBuilder("Out").file(url).from(source("In", ParcelFields.TYPE, List.of()))))) {
            assertThat(problem(author).render("error"))
                    .contains(words, "S3SourceTest.java")
                    .doesNotContain("hush");
        }
    }

    @ParameterizedTest
    @CsvSource({
        "t/k=1/a.parquet, t/_delta_log/0.json, t/k=1, a Delta table",
        "t/data/a.parquet, t/metadata/v1.metadata.json, t/data, an Iceberg table",
        "lake/t/a.parquet, lake/t/.hoodie/hoodie.properties, lake, a Hudi table"
    })
    void theFilesOfATableAreRefusedWhereverItsLogLies(String data, String log, String folder, String format) {
        bucket.putParquet(data, "SELECT 1 AS id, 10 AS grams");
        bucket.put(log, "{}");
        assertThat(box.failure(files(folder, "**/*.parquet")).message()).contains("/t is " + format);
    }

    @Test
    void aPolicyThatAllowsOnlyThePrefixIsEnough() {
        bucket.putParquet("team/in/a.parquet", "SELECT 1 AS id, 10 AS grams");
        bucket.always(request -> !request.target().contains("team/in/"), Fate.DENY);
        box.deploy(files("team/in", "*.parquet"));
        assertThat(box.rows("Source.In")).containsExactly("1,10");
    }

    @Test
    void anOptionThatTakesALocalPathRefusesAUrl() {
        new Shell(box.root)
                .fails(
                        2,
                        "it takes a local path",
                        "stream",
                        "materialize",
                        "Source.In",
                        "-w",
                        "w",
                        "-o",
                        bucket.url("a.csv"));
    }

    @Test
    void aBrokenProfileIsPlacedAndNotQuoted() {
        String before = System.setProperty(
                "aws.configFile",
                box.write("config", "[default]\naws_secret_access_key hush\n").toString());
        try {
            assertThat(box.failure(file(bucket.url("a.csv"))).render("error"))
                    .contains("config or credentials file cannot be read on line 2")
                    .doesNotContain("hush");
        } finally {
            System.setProperty("aws.configFile", before);
        }
    }

    @Test
    void codegenReadsAnObject() {
        Shell shell = new Shell(box.root);
        bucket.put("in/parcels.csv", "id,grams\n1,10\n");
        bucket.putParquet("in/boxes.parquet", "SELECT 1::BIGINT AS id, DATE '2024-01-31' AS sent");
        bucket.put("in/broken.parquet", "not Parquet at all");
        assertThat(shell.ok("codegen", bucket.url("in/parcels.csv"))).contains("record Parcels(", "long grams");
        assertThat(shell.ok("codegen", bucket.url("in/boxes.parquet"))).contains("record Boxes(", "LocalDate sent");
        assertThat(shell.run("codegen", bucket.url("in/broken.parquet")).err())
                .contains("not a whole Parquet file", bucket.url("in/broken.parquet"))
                .doesNotContain("in-use");
        shell.fails(3, "There is no object " + bucket.url("in"), "codegen", bucket.url("in"));
    }
}
