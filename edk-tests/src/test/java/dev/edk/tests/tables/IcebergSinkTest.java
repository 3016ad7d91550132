package dev.edk.tests.tables;

import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.tables.Orders.*;
import static dev.edk.tests.tables.OtherWriter.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Edk;
import dev.edk.deploy.Listener;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Column;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.Description;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SinkPart;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.internal.connector.Connectors;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.table.RowHash;
import dev.edk.internal.table.TableAccess;
import dev.edk.internal.table.TableName;
import dev.edk.internal.table.TableWriter;
import dev.edk.tests.Sandboxed;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import org.apache.commons.io.FileUtils;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the product writes, as Iceberg's own reader sees it. */
class IcebergSinkTest extends Sandboxed {
    private static SinkPart sink(long... ids) {
        return new SinkBuilder("Out").iceberg("t").from(given(ids));
    }

    private OtherWriter other() {
        return OtherWriter.open(box.root.resolve("t"));
    }

    private Report overwrite(TemplatePart part) {
        return box.edk.deploy(Template.of(part), box.root, options().withOverwrite(true));
    }

    private List<DataFile> files(Expression filter) {
        List<DataFile> files = new ArrayList<>();
        other().table().newScan().filter(filter).planFiles().forEach(task -> files.add(task.file()));
        return files;
    }

    @Test
    void eachPublishIsOneSnapshotThatReplacesTheRows() {
        assertThat(box.deploy(sink(1, 2)).published()).containsExactly("the Iceberg table " + box.root.resolve("t"));
        assertThat(other().read()).containsExactly("1,10,odd", "2,20,even");
        long first = other().table().currentSnapshot().snapshotId();
        assertThat(box.deploy(sink(1, 2)).published()).isEmpty();

        box.deploy(sink(3));
        assertThat(other().read()).containsExactly("3,30,odd");
        assertThat(other().table().snapshots()).map(Snapshot::parentId).containsExactly(null, first);
        assertThat(other().read(scan -> scan.useSnapshot(first))).hasSize(2);

        box.deploy(sink());
        assertThat(other().read()).isEmpty();
        box.edk.rollback(OptionalLong.empty(), options());
        assertThat(other().read()).containsExactly("3,30,odd");
        assertThat(other().table().snapshots()).hasSize(4);
    }

    @Test
    void aCloneLeavesTheOriginalsTableAlone() {
        box.deploy(sink(1));
        try (var snapshot = box.edk.snapshot()) {
            snapshot.cloneTo(box.root.resolve("clone"));
        }
        Edk.open(box.root.resolve("clone"))
                .deploy(Template.of(sink(2)), box.root, options().withOverwrite(true));
        assertThat(other().read()).containsExactly("1,10,odd");
    }

    @Schema
    record Crate(long size, @Nullable String label) {}

    @Schema
    record Cargo(
            @Description("Whether it is insured.") boolean insured,
            double weight,
            @Decimal(precision = 9, scale = 2) BigDecimal fee,
            @Decimal(precision = 30, scale = 4) BigDecimal worth,
            @Column("the \"owner's\" name") @Nullable String owner,
            @Nullable LocalDate day,
            Instant at,
            List<Crate> crates,
            Map<String, Long> counts) {}

    private static Cargo cargo(String fee, @Nullable String owner, @Nullable String day, String at) {
        return new Cargo(
                true,
                Double.NaN,
                new BigDecimal(fee),
                new BigDecimal("-12345678901234567890.1234"),
                owner,
                day == null ? null : LocalDate.parse(day),
                Instant.parse(at),
                List.of(new Crate(1, null)),
                Map.of("x", 2L));
    }

    private static final CollectionStream<CargoFields> CARGO = source(
            "Cargo",
            CargoFields.TYPE,
            List.of(
                    cargo("1.50", "Zoë/../" + "z".repeat(300), "1969-12-31", "1969-12-31T23:59:59.999999Z"),
                    cargo("-0.05", null, null, "2024-03-01T00:00:00Z"),
                    cargo("1.50", "", "2024-02-29", "2024-02-29T23:30:00Z"),
                    cargo("1.50", "", "2024-02-01", "2024-02-29T23:00:00Z")));

    @Test
    @Tag("engine")
    void everyTypeComesBackThroughBothReaders() {
        box.deploy(new SinkBuilder("Out").iceberg("t").from(CARGO.filter(f -> f.insured)));

        assertThat(other().read())
                .hasSize(4)
                .element(1)
                .isEqualTo(
                        "true,NaN,-0.05,-12345678901234567890.1234,,,2024-03-01T00:00Z,[Record(1, null)],[Record(x, 2)]");
        assertThat(other().table().schema().findField("insured").doc()).isEqualTo("Whether it is insured.");
        assertThat(other().table().schema().findField("insured").isRequired()).isTrue();
        List<Map<String, Object>> written = box.records("Writeable.Cargo");
        box.deploy(all(new SourceBuilder("S").iceberg(CargoFields.TYPE, "t")));
        assertThat(box.records("All")).isEqualTo(written);
    }

    @Test
    void partitionsAndBoundsLetOtherReadersPrune() {
        String owner = "the \"owner's\" name";
        SinkPart sink = new SinkBuilder("Out").iceberg("t").from(CARGO);
        box.deploy(sink.partitionBy("day", ChronoUnit.MONTHS)
                .partitionBy("at", ChronoUnit.HOURS)
                .partitionBy("fee")
                .partitionBy(owner));

        assertThat(files(Expressions.alwaysTrue()))
                .map(file -> row(
                        file.partition().get(0, Object.class),
                        file.partition().get(1, Object.class),
                        file.partition().get(2, Object.class),
                        file.recordCount()))
                .containsExactlyInAnyOrder(
                        row(-1, -1, new BigDecimal("1.50"), 1L),
                        row(54 * 12 + 1, 19_782 * 24 + 23, new BigDecimal("1.50"), 2L),
                        row(null, 19_783 * 24, new BigDecimal("-0.05"), 1L));
        assertThat(other().read(scan -> scan.where(Expressions.equal(owner, ""))))
                .hasSize(2);

        box.deploy(sink);
        assertThat(other().table().spec().isUnpartitioned()).isTrue();
        assertThat(files(Expressions.equal(owner, "Zoë/../" + "z".repeat(300)))).hasSize(1);
        assertThat(files(Expressions.lessThanOrEqual("fee", new BigDecimal("-0.05"))))
                .hasSize(1);
        assertThat(files(Expressions.lessThan("fee", new BigDecimal("-0.05")))).isEmpty();
        assertThat(files(Expressions.greaterThan("at", "2024-03-01T00:00:00+00:00")))
                .isEmpty();
        assertThat(files(Expressions.isNull("at"))).isEmpty();
    }

    @Schema
    record Reserved(
            String filename,
            @Column("file_row_number") long number,
            @Column("file_index") long index,
            @Column("a.b") long dotted) {}

    @Test
    void namesThatTheEngineReservesAreWrittenAndRead() {
        var rows = source(
                "Given",
                ReservedFields.TYPE,
                List.of(new Reserved("x", 1, 7, 3), new Reserved("y", 0, 7, 3), new Reserved("z", 5, 8, 3)));
        box.deploy(new SinkBuilder("Out").iceberg("t").from(rows).partitionBy("a.b"));
        OtherWriter theirs = other();
        DataFile file = files(Expressions.alwaysTrue()).get(0);
        theirs.delete(List.of(
                theirs.positions(Map.of(file, List.of(0L))),
                theirs.equalities(file.partition(), List.of("filename"), List.of(row("z")))));

        box.deploy(new SourceBuilder("S").iceberg(ReservedFields.TYPE, "t"));
        assertThat(box.rows("Source.S")).containsExactly("y,0,7,3").isEqualTo(theirs.read());
    }

    @Test
    void onlyThePartitionsThatChangedAreReplaced() {
        Function<List<Reserved>, List<String>> publish = rows -> {
            box.deploy(new SinkBuilder("Out")
                    .iceberg("t")
                    .from(source("Given", ReservedFields.TYPE, rows))
                    .partitionBy("a.b"));
            return files(Expressions.alwaysTrue()).stream()
                    .map(DataFile::location)
                    .toList();
        };
        List<String> before = publish.apply(
                List.of(new Reserved("x", 1, 7, 1), new Reserved("y", 0, 7, 2), new Reserved("z", 5, 8, 3)));
        List<String> after = publish.apply(
                List.of(new Reserved("new", 0, 0, 4), new Reserved("y", 9, 7, 2), new Reserved("x", 1, 7, 1)));
        assertThat(after).hasSize(3).filteredOn(before::contains).hasSize(1);
        assertThat(other().read()).containsExactlyInAnyOrder("new,0,0,4", "y,9,7,2", "x,1,7,1");
        assertThat(publish.apply(
                        List.of(new Reserved("x", 1, 7, 1), new Reserved("y", 9, 7, 2), new Reserved("new", 0, 0, 4))))
                .hasSameElementsAs(after);
    }

    @Test
    void aValueIsOneRow() {
        box.deploy(new SinkBuilder("Out")
                .iceberg("t")
                .from(new SourceBuilder("Rate").value(0.25).outputStream()));
        assertThat(other().read()).containsExactly("0.25");
    }

    @Test
    void newColumnsReplaceTheSchemaAndKeepTheHistory() {
        box.deploy(sink(1));
        long first = other().table().currentSnapshot().snapshotId();
        box.deploy(new SinkBuilder("Out").iceberg("t").from(given(1).select(f -> new Row() {
            StringExpr n = f.region.orElse("");
        })));

        assertThat(other().read()).containsExactly("odd");
        box.deploy(iceberg("t").snapshot(first));
        assertThat(box.rows("Source.S")).containsExactly("1,10,odd");
    }

    @Test
    void anotherWritersTableOrRowsTakeLeaveToOverwrite() {
        OtherWriter theirs =
                OtherWriter.create(box.root.resolve("t"), OtherWriter.ORDERS, PartitionSpec.unpartitioned(), 3);
        assertThat(box.failure(sink(1)).message()).contains("this workspace did not write");
        theirs.append(row(7, 70L, "theirs"));
        assertThat(box.failure(sink(1)).help()).contains("--overwrite");
        assertThat(theirs.read()).containsExactly("7,70,theirs");

        overwrite(sink(1));
        assertThat(theirs.read()).containsExactly("1,10,odd");
        theirs.delete(
                theirs.vectors(Map.of(theirs.append(row(8L, 80L, "theirs"), row(9L, 90L, "theirs")), List.of(0L))));
        assertThat(box.failure(sink(2)).message()).contains("after it was published");
        assertThat(theirs.read()).containsExactlyInAnyOrder("1,10,odd", "9,90,theirs");

        overwrite(sink(2));
        assertThat(theirs.read()).containsExactly("2,20,even");
    }

    @Test
    void aCompactionLeavesTheTableOurs() {
        box.deploy(sink(1));
        OtherWriter theirs = other();
        theirs.table()
                .newRewrite()
                .deleteFile(files(Expressions.alwaysTrue()).get(0))
                .addFile(theirs.write(FileFormat.PARQUET, List.of(row(1L, 10L, "odd"))))
                .commit();
        theirs.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();

        assertThat(box.deploy(sink(1)).published()).isEmpty();
        box.deploy(sink(2));
        assertThat(theirs.read()).containsExactly("2,20,even");
    }

    /** Two rewrites and an expiry leave no way back to the sink's snapshot, nor any trace of an edit in between. */
    @ParameterizedTest
    @CsvSource({"false, 10", "true, 10", "true, 11"})
    void maintenanceIsNoEditAndHidesNone(boolean compacted, long n) {
        box.deploy(sink(1, 2));
        OtherWriter theirs = other();
        if (compacted) {
            theirs.table()
                    .newOverwrite()
                    .deleteFile(files(Expressions.alwaysTrue()).get(0))
                    .addFile(theirs.write(FileFormat.PARQUET, List.of(row(2L, 20L, "even"), row(1L, n, "odd"))))
                    .commit();
        }
        for (int i = 0; i < 2; i++) {
            theirs.table().rewriteManifests().clusterBy(file -> "all").commit();
        }
        theirs.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
        assertThat(theirs.table().snapshots()).hasSize(1);

        if (n == 10) {
            assertThat(box.deploy(sink(1, 2)).published()).isEmpty();
            box.deploy(sink(3));
            assertThat(theirs.read()).containsExactly("3,30,odd");
        } else {
            assertThat(box.failure(sink(3)).help()).contains("--overwrite");
        }
    }

    @Test
    void aSinkIsBehindUntilItsVersionHintIsRight() throws IOException {
        box.deploy(sink(1));
        Path hint = box.root.resolve("t/metadata/version-hint.text");
        Files.delete(hint);
        Files.createDirectories(hint.resolve("obstacle"));
        List<Diagnostic> errors = problems(() -> box.deployHard(sink(2)));
        assertThat(errors.get(0).code()).isEqualTo(Code.NOT_PUBLISHED);
        assertThat(errors.get(1).message()).contains("version-hint.text");

        FileUtils.deleteDirectory(hint.toFile());
        box.deploy(sink(2));
        assertThat(hint).hasContent("3");
        Files.writeString(hint, "1");
        assertThat(box.deploy(sink(2)).published()).hasSize(1);
        assertThat(hint).hasContent("4");
        assertThat(other().read()).containsExactly("2,20,even");
    }

    @Test
    void aWriterThatComesDuringTheDeployStopsItBeforeTheCommit() {
        box.deploy(sink(1));
        Listener racing = new Listener() {
            @Override
            public void finished(String stream) {
                other().append(row(9L, 90L, "theirs"));
            }
        };
        Diagnostic stopped = problem(() -> box.edk.deploy(
                Template.of(sink(2)), box.root, options().withListener(racing).withOverwrite(true)));

        assertThat(stopped.message()).contains("was changed while this command ran");
        assertThat(box.edk.history()).hasSize(1);
        assertThat(other().read()).containsExactlyInAnyOrder("1,10,odd", "9,90,theirs");
    }

    /** An empty snapshot of another schema, ready for its last step. */
    static TableWriter.Replacement staged(Path base, String location) {
        TableWriter.Replacement next = Connectors.load(TableWriter.class, "iceberg")
                .replace(
                        new TableAccess(
                                new TableName(TableName.Format.ICEBERG, location, Optional.empty()),
                                base,
                                name -> null),
                        new RowHash(EmbeddedEngine.cold(settings("duckdb"))),
                        List.of(new Field("id", Type.INTEGER)),
                        Map.of(),
                        List.of());
        next.stage(List.of());
        return next;
    }

    @Test
    void theLoserOfARaceForTheCommitLeavesNothing() {
        try (TableWriter.Replacement creation = staged(box.root, "t")) {
            box.deploy(sink(1));
            assertThat(creation.commit()).isFalse();
        }
        List<String> before = names(box.root.resolve("t"));
        staged(box.root, "t").close();
        assertThat(names(box.root.resolve("t"))).isEqualTo(before);

        try (TableWriter.Replacement replacement = staged(box.root, "t")) {
            other().append(row(9L, 90L, "theirs"));
            assertThat(replacement.commit()).isFalse();
        }
        assertThat(other().read()).containsExactlyInAnyOrder("1,10,odd", "9,90,theirs");
        assertThat(names(box.root.resolve("t/metadata")))
                .filteredOn(name -> name.startsWith("snap-"))
                .hasSize(2);
    }

    @Test
    void aCopyOfATableIsWrittenWithoutTouchingTheOriginal() throws IOException {
        box.deploy(sink(1));
        List<String> original = names(box.root.resolve("t"));
        for (String name : original) {
            box.write("copy/" + name, Files.readAllBytes(box.root.resolve("t").resolve(name)));
        }
        overwrite(new SinkBuilder("Out").iceberg("copy").from(given(2)));

        assertThat(OtherWriter.open(box.root.resolve("copy")).read()).containsExactly("2,20,even");
        assertThat(names(box.root.resolve("t"))).isEqualTo(original);
    }

    @ParameterizedTest
    @CsvSource({
        "t, is a file",
        "t/notes.txt, notes.txt",
        "t/data/part-0.parquet, holds other files",
        "t/metadata/00001-9c12.metadata.json, belongs to a catalog"
    })
    void aPlaceThatHoldsAnythingElseIsRefusedEvenWithLeave(String file, String words) {
        box.write(file, "theirs");
        assertThat(problem(() -> overwrite(sink(1))).message()).contains(words);
        assertThat(box.root.resolve(file)).hasContent("theirs");
    }

    @Test
    void aTemplateCannotWriteWhatItReadsOrWriteATableTwice() {
        box.deploy(sink(1));
        var rows = iceberg("./t/").outputStream();
        assertThat(box.failure(new SinkBuilder("Out").iceberg("t").from(rows)).message())
                .contains("also reads as Source.S");
        assertThat(box.failure(new SinkBuilder("Out").file("t/rows.csv").from(rows))
                        .message())
                .contains("also reads as Source.S");
        var given = given(1);
        assertThat(box.failure(
                                new SinkBuilder("A").iceberg("u").from(given),
                                new SinkBuilder("B").iceberg("u/").from(given))
                        .message())
                .contains("also writes");
        assertThat(box.failure(new SinkBuilder("A").iceberg("workspace/t").from(given))
                        .message())
                .contains("within the workspace");
    }

    @Test
    void partitionsAreCheckedWithTheTemplate() {
        SinkPart sink = new SinkBuilder("Out").iceberg("t").from(CARGO);
        Function<SinkPart, Diagnostic> refusal = part -> problem(() -> Template.of(part));
        assertThat(refusal.apply(sink.partitionBy("dai")).help()).contains("\"day\"");
        assertThat(refusal.apply(sink.partitionBy("weight")).message()).contains("cannot be partitioned by \"weight\"");
        assertThat(refusal.apply(sink.partitionBy("day", ChronoUnit.HOURS)).message())
                .contains("into HOURS");
        assertThat(refusal.apply(sink.partitionBy("at", ChronoUnit.WEEKS)).message())
                .contains("into WEEKS");
        assertThat(refusal.apply(sink.partitionBy("day").partitionBy("day", ChronoUnit.YEARS))
                        .message())
                .contains("twice");
        assertThat(refusal.apply(
                                new SinkBuilder("Out").file("a.csv").from(CARGO).partitionBy("day"))
                        .message())
                .contains("Only an Iceberg table");
    }
}
