package dev.edk.tests.bucket;

import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.Sandbox.duck;
import static dev.edk.tests.Sandbox.options;
import static dev.edk.tests.Sandbox.problem;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.deploy.Edk;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.dsl.Jdbc;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.dsl.Types;
import dev.edk.engine.Settings;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.place.Places;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.tests.Sandbox;
import dev.edk.tests.s3.Relay.Fate;
import dev.edk.tests.s3.S3Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What only a workspace in a bucket has. The suites of a workspace on a disk run there too, with -Dedk.place=bucket. */
class BucketWorkspaceTest extends InBucket {
    private String keyOf(String stream) {
        return PREFIX + "/data/" + box.stored(stream).files().get(0).name();
    }

    private TemplatePart sumOf(String name) {
        return from(
                        name,
                        new SourceBuilder(name + "s")
                                .files(DepositFields.TYPE, name, "*.csv")
                                .outputStream())
                .aggregate(f -> Sum(f.cents));
    }

    @Test
    void aMachineWithAnEmptyDiskDownloadsOnlyWhatItReads() {
        box.write("A/1.csv", "cents\n1\n2\n");
        box.write("B/1.csv", "cents\n10\n");
        TemplatePart[] sums = {sumOf("A"), sumOf("B")};
        box.deploy(sums);
        Sandbox idle = newMachine();
        assertThat(bucket.traffic(() -> assertThat(idle.deploy(sums).streams())
                                .allMatch(change -> change.action() == Action.UNCHANGED))
                        .requests())
                .noneMatch(InBucket::downloadsData)
                .noneMatch(request -> request.writes("data") || request.deletes());
        List<String> ofA = Stream.of("Source.As", "Pipeline.A")
                .flatMap(name -> box.stored(name).allFiles())
                .map(DataFile::name)
                .toList();
        box.write("A/2.csv", "cents\n4\n");
        Sandbox next = newMachine();
        assertThat(bucket.traffic(() -> next.deploy(sums)).requests())
                .filteredOn(InBucket::downloadsData)
                .allMatch(request -> ofA.stream().anyMatch(request::reads));
        Sandbox reader = newMachine();
        assertThat(bucket.traffic(() -> assertThat(reader.get("A")).isEqualTo("7"))
                        .requests())
                .filteredOn(
                        request -> downloadsData(request) && request.target().endsWith(".parquet"))
                .hasSize(1);
        assertThat(bucket.traffic(() -> program().get("A")).requests()).noneMatch(InBucket::downloadsData);
        S3Server.assertNoCredentialsIn(root);
    }

    @Schema
    record Account(long id, long version, long cents) {}

    @Test
    void anIncrementalQueryWithNoChangeDownloadsNothing() throws SQLException {
        String url = "jdbc:sqlite:" + root.resolve("bank.db");
        var accounts = new SourceBuilder("Accounts")
                .query(AccountFields.TYPE, Jdbc.at(url), "SELECT * FROM accounts")
                .incremental(f -> f.id, f -> f.version);
        try (Connection bank = DriverManager.getConnection(url);
                Statement sql = bank.createStatement()) {
            sql.execute("CREATE TABLE accounts (id INTEGER, version INTEGER, cents INTEGER)");
            for (String change : List.of(
                    "INSERT INTO accounts VALUES (1, 1, 10), (2, 1, 20)",
                    "INSERT INTO accounts VALUES (3, 2, 30)",
                    "UPDATE accounts SET cents = 30 - cents WHERE id < 3",
                    "DELETE FROM accounts WHERE id = 2")) {
                sql.execute(change);
                assertThat(newMachine().deploy(accounts).action("Source.Accounts"))
                        .isEqualTo(Action.BUILT);
                assertThat(bucket.traffic(() -> newMachine().deploy(accounts)).requests())
                        .noneMatch(InBucket::downloadsData);
            }
        }
        assertThat(box.rows("Source.Accounts")).containsExactly("1,1,20", "3,2,30");
    }

    @Test
    void aReaderNeedsNoWriteAccess() {
        box.deploy(total());
        add(box, 5);
        bucket.always(request -> !request.method().matches("GET|HEAD"), Fate.DENY);
        Sandbox reader = newMachine();
        assertThat(totalOf(reader)).isEqualTo(5);
        assertThat(reader.edk.verify()).isEqualTo(needed().size());
        try (Snapshot now = reader.edk.snapshot()) {
            assertThat(duck("SELECT cents FROM '" + now.files(FEED).get(0) + "'"))
                    .containsExactly("5");
            assertThat(now.figures("Pipeline.Total")).isNotEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"notes.txt", "manifest.json", "log/1.json", "data/0b7e7dee-87b1-4d4a-8d39-7a1bb3a1b5e1.parquet"})
    void aPrefixThatIsNoWorkspaceIsRefusedUntouched(String key) {
        bucket.put(PREFIX + "/" + key, "{\"formatVersion\":3,\"nodes\":{}}");
        for (Runnable command : List.<Runnable>of(
                () -> box.deploy(total()),
                () -> box.get("Total"),
                () -> box.workspace().delete(new Patience(Duration.ZERO)))) {
            assertThat(problem(command).message())
                    .contains(place + " is no workspace, and holds \"" + key.split("/", 2)[0]);
        }
        assertThat(keys()).containsExactly(key);
    }

    @Test
    void aNewerFormatIsRefusedUntouched() {
        bucket.put(PREFIX + "/manifest.json", "{\"formatVersion\":4}");
        assertThat(problem(() -> box.deploy(total())).code()).isEqualTo(Code.NEWER_FORMAT);
        assertThat(keys()).containsExactly("manifest.json");
    }

    @Test
    void aStoreThatIgnoresTheConditionIsRefusedAndLeftEmpty() {
        bucket.always(request -> request.writes("scratch"), Fate.PRETEND);
        assertThat(problem(() -> box.deploy(total())).message()).contains("ignores If-None-Match");
        assertThat(keys()).isEmpty();
    }

    @Test
    void aStoreThatDoesNotListWhatWasWrittenIsRefused() {
        bucket.always(request -> request.method().equals("PUT"), Fate.PRETEND);
        assertThat(problem(() -> box.deploy(total())).message())
                .contains("does not list an object that was just written");
    }

    @Test
    void emptyFoldersAreNoObjects() {
        bucket.put(PREFIX + "/data/", "");
        box.deploy(total());
        assertThat(totalOf(box)).isZero();
    }

    @Test
    void whatIsPutIntoItOutlivesSweepsAndStopsADelete() {
        noGrace();
        box.deploy(total());
        List<String> mine = List.of("data/2024.parquet", "log/007.json", "scratch/notes.txt", "swept-away.txt");
        mine.forEach(key -> bucket.put(PREFIX + "/" + key, "mine"));
        bucket.put(PREFIX + "2/manifest.json", "a neighbour's");
        String debris = "data/" + UUID.randomUUID() + ".parquet";
        bucket.put(PREFIX + "/" + debris, "");
        LongStream.range(0, 3).forEach(cents -> add(box, cents));
        assertThat(keys()).containsAll(mine).doesNotContain(debris);
        Runnable delete = () -> box.workspace().delete(new Patience(Duration.ZERO));
        assertThat(problem(delete).message()).contains("2024.parquet", "3 more");
        assertThat(totalOf(program())).isEqualTo(3);
        mine.forEach(key -> bucket.delete(PREFIX + "/" + key));
        bucket.always(request -> request.deletes(), Fate.DENY);
        assertThat(problem(delete).help()).contains("s3:DeleteObject");
        bucket.heal();
        assertThat(problem(() -> box.deploy(total())).message()).contains("its deletion was cut short");
        delete.run();
        assertThat(bucket.keys()).hasSize(1);
        box.deploy(total());
        assertThat(totalOf(box)).isZero();
    }

    @Test
    void aSweepLeavesWhatIsKeptAndNothingElse() {
        noGrace();
        box.deploy(total());
        add(box, 1);
        box.edk.tag("first", 2);
        box.edk.keep(2, 0);
        LongStream.rangeClosed(2, 6).forEach(cents -> add(box, cents));
        sweep();
        assertThat(keys()).filteredOn(key -> key.startsWith("data/")).hasSameElementsAs(needed());
        // Those of the three commits, and of the sweep's last rounds.
        assertThat(keys()).filteredOn(key -> key.startsWith("log/")).hasSizeLessThanOrEqualTo(6);
        assertThat(keys()).filteredOn(key -> key.startsWith("swept-")).hasSizeLessThanOrEqualTo(3);
        newMachine().edk.rollback(OptionalLong.of(2), options().withDiscard(List.of(FEED)));
        assertThat(totalOf(program())).isEqualTo(1);
    }

    @Test
    void aReaderIsSafeForTheGracePeriodAndIsToldOnceThatIsOver() {
        box.deploy(total());
        box.edk.keep(1, 0);
        add(box, 1);
        try (Snapshot early = newMachine().edk.snapshot();
                Snapshot late = newMachine().edk.snapshot()) {
            newMachine();
            LongStream.range(0, 3).forEach(cents -> add(box, 10));
            assertThat(early.read("Pipeline.Total", Types.INTEGER)).containsExactly(1L);
            sweep();
            assertThat(problem(() -> late.files(FEED)).code()).isEqualTo(Code.COMMIT_SWEPT);
        }
    }

    @Test
    void aHintThatHasFallenBehindTheSweepMisleadsNobody() {
        noGrace();
        box.deploy(total());
        box.edk.tag("empty", 1);
        box.edk.keep(1, 0);
        LongStream.rangeClosed(1, 4).forEach(cents -> add(box, cents));
        assertThat(keys()).contains("log/1.json").doesNotContain("log/2.json");
        for (String hint : List.of("1\n", "2\n", "torn")) {
            bucket.put(PREFIX + "/reached.txt", hint);
            assertThat(totalOf(program())).isEqualTo(10);
        }
    }

    @Test
    void aMissingOrDamagedObjectIsNamedAndRebuilt() {
        box.deploy(total());
        add(box, 5);
        String key = keyOf("Total");
        byte[] bytes = bucket.bytes(key);
        bytes[25] ^= 1;
        bucket.put(key, bytes);
        for (Runnable read :
                List.<Runnable>of(box.edk::verify, () -> newMachine().get("Total"))) {
            assertThat(problem(read).render("error"))
                    .contains(bucket.url(key) + " is damaged.", "delete the object, and deploy again");
        }
        bucket.delete(key);
        assertThat(problem(() -> box.get("Total")).message()).endsWith(bucket.url(key) + " is missing.");
        assertThat(box.deploy(total()).action("Pipeline.Total")).isEqualTo(Action.BUILT);
        assertThat(totalOf(newMachine())).isEqualTo(5);
    }

    @Test
    void aDamagedCopyInTheCacheIsDownloadedAgain() throws IOException {
        box.deploy(total());
        add(box, 5);
        try (Snapshot now = box.edk.snapshot()) {
            Files.writeString(now.files("Pipeline.Total").get(0), "torn");
        }
        assertThat(totalOf(program())).isEqualTo(5);
    }

    @Test
    void aLostEntryIsNamedAndCanBeGivenUp() {
        box.deploy(total());
        add(box, 1);
        add(box, 2);
        bucket.delete(PREFIX + "/log/3.json");
        assertThat(problem(() -> add(box, 4)).help())
                .contains("add the line log/3.json to the file " + place + "/lost.txt");
        bucket.put(PREFIX + "/lost.txt", "log/3.json\n");
        add(box, 4);
        assertThat(totalOf(program())).isEqualTo(5);
    }

    @Test
    void aCloneGoesBetweenADiskAndABucket() {
        box.edk.deploy(Template.of(new SinkBuilder("Out").file("out.csv").from(total())), root);
        add(box, 5);
        Sandbox from = newMachine();
        for (String to : List.of(root.resolve("clone").toString(), bucket.url("back"), bucket.url("again"))) {
            try (Snapshot now = from.edk.snapshot()) {
                now.cloneTo(to);
                assertThat(problem(() -> now.cloneTo(to)).code()).isEqualTo(Code.WORKSPACE_EXISTS);
            }
            from.workspace().delete(new Patience(Duration.ZERO));
            newMachine();
            from = program(to, Settings.defaults());
            add(from, 1);
            from.edk.verify();
        }
        assertThat(totalOf(from)).isEqualTo(8);
        assertThat(root.resolve("out.csv")).content().contains("5");
    }

    @Test
    void nothingIsPublishedOrClonedIntoIt() {
        box.deploy(total());
        assertThat(box.failure(new SinkBuilder("Out").file(place + "/out.csv").from(total()))
                        .message())
                .contains("within the workspace");
        try (Snapshot now = box.edk.snapshot()) {
            assertThat(problem(() -> now.cloneTo(place + "/data")).message()).contains("within the workspace");
        }
    }

    @Test
    void aPathIsNotTakenForABucket() {
        assertThat(problem(() -> Edk.open(Path.of("s3://bucket/w"))).help()).contains("as a String");
        assertThat(problem(() -> Places.ofHome("s3:/bucket/home")).render("error"))
                .contains("INVALID_USAGE", "EDK_HOME", "one slash");
        assertThat(problem(() -> Edk.open("gs://bucket/w")).message()).contains("gs://");
    }
}
