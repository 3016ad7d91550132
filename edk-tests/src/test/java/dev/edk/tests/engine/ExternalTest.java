package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.edk.deploy.Action;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.*;
import dev.edk.dsl.ArrayExpr;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.DateTimeExpr;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.FloatExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.TemplatePart;
import dev.edk.format.Printer;
import dev.edk.internal.engine.Table;
import dev.edk.internal.sql.Quoting;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.commons.io.output.ProxyWriter;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Parquet folders that are read where they lie. */
@Tag("engine")
class ExternalTest extends Sandboxed {
    @Schema
    record Trip(
            long year,
            @Nullable String k,
            long riderCount,
            Double fare,
            Instant start,
            @Nullable List<@Nullable String> stops) {}

    private static final CollectionStream<TripFields> TRIPS =
            new SourceBuilder("Trips").external(TripFields.TYPE, "trips").outputStream();

    private Path file(String name, String columns) {
        Path file = box.write("trips/" + name, "");
        duck("COPY (SELECT " + columns
                + ", TIMESTAMP '2024-01-01 10:00:00' AS start, ['x'] AS stops, 'unread' AS extra FROM range(2)) TO '"
                + file.toString().replace("'", "''") + "' (FORMAT parquet)");
        return file;
    }

    private static TemplatePart totals() {
        return from("Totals", TRIPS).aggregate(f -> Row.of(f.year, f.k), f -> new Row() {
            IntegerExpr riders = Sum(f.riderCount);
            FloatExpr fare = Sum(f.fare);
            DateTimeExpr first = Minimum(f.start);
        });
    }

    @Test
    @AlwaysMerging
    void partitionsAreColumnsAndTheFilesAreTheFingerprint() {
        file("year=2023/k=a%2Fb+c/p.parquet", "1::INTEGER AS rider_count, 1.5::FLOAT AS fare");
        file("year=2024.0/k=__HIVE_DEFAULT_PARTITION__/p.parquet", "5000000000 AS rider_count, 0.1::DOUBLE AS fare");
        box.write("trips/_temporary/0/p.parquet", "unfinished");
        var names = from("Names", TRIPS)
                .select(f -> new Row() {
                    StringExpr file = Expressions.FileOf(f);
                    ArrayExpr<StringExpr> stops = f.stops;
                })
                .topBy(f -> f.file, 1);
        box.deploy(totals(), names);
        assertThat(box.rows("Totals"))
                .containsExactly(
                        "2023,a/b+c,2,3.0,2024-01-01T10:00:00.000Z", "2024,,10000000000,0.2,2024-01-01T10:00:00.000Z");
        assertThat(box.get("Names"))
                .isEqualTo(
                        "[{key:{file:year=2023/k=a%2Fb+c/p.parquet,row:0},value:{file:year=2023/k=a%2Fb+c/p.parquet,stops:[x]}}]");
        assertThat(box.stored("Source.Trips").files()).isEmpty();
        assertThat(box.rows("Source.Trips")).hasSize(4);
        assertThat(box.deploy(totals()).action("Pipeline.Totals")).isEqualTo(Action.UNCHANGED);
        file("year=2025/k=z/p.parquet", "1 AS rider_count, NULL::DOUBLE AS fare");
        assertThat(problem(() -> box.rows("Source.Trips")).code()).isEqualTo(Code.FILE_CHANGED);
        assertThat(box.deploy(totals()).action("Pipeline.Totals")).isEqualTo(Action.MERGED);
    }

    @Schema
    record Count(long n) {}

    @Schema
    record Stamped(
            Instant ts,
            @Nullable LocalDate day,
            @Column("n o") double share,
            long n) {}

    private Path counts(String name, long n) {
        Path plain = box.root.resolve("plain.parquet");
        duck("COPY (SELECT " + n + "::BIGINT AS n) TO '" + plain.toString().replace("'", "''")
                + "' (FORMAT parquet, COMPRESSION uncompressed)");
        try {
            return box.write(name, Files.readAllBytes(plain));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static TemplatePart sum(String folder) {
        return from(
                        "Sum",
                        new SourceBuilder("Counts")
                                .external(CountFields.TYPE, folder)
                                .outputStream())
                .aggregate(f -> Sum(f.n));
    }

    @Test
    void everyDataFileIsReadOnceWhateverItsName() throws IOException {
        counts("hive/d=1/000000_0", 1);
        counts("hive/d=1/000000_0_copy_1", 10);
        counts("hive/d=2/part-00000-7f.c000", 100);
        counts("hive/d=2/frame.parquet.gzip", 1000);
        counts("hive/d=2/000001_0._COPYING_", 5);
        counts("hive/_old/a.parquet", 5);
        box.write("hive/d=2/000002_0", "");
        box.write("hive/README", "Counts by day");
        Files.createSymbolicLink(box.root.resolve("hive/current"), Path.of("d=2"));
        box.deploy(sum("hive"));
        assertThat(box.values("Sum")).containsExactly(1111L);
        Path other = box.write("hive/d=3/000000_0", "ORC and more");
        assertThat(box.failure(sum("hive")).location().file()).endsWith("d=3/000000_0");
        Files.move(counts("hive/d=3/000000_0", 5), other.resolveSibling("a.parquet.old"));
        assertThat(box.failure(sum("hive")).message()).contains("a.parquet.old", "set aside");
        Files.delete(other.resolveSibling("a.parquet.old"));
        box.write("hive/_delta_log/00000000000000000000.json", "{}");
        assertThat(box.failure(sum("hive")).message()).contains("Delta table");
    }

    @Test
    void contentDecidesWhetherAFileChanged() throws IOException {
        Path file = counts("in/a.parquet", 1);
        FileTime time = Files.getLastModifiedTime(file);
        long size = Files.size(file);
        box.deploy(sum("in"));
        Files.setLastModifiedTime(file, FileTime.fromMillis(0));
        assertThat(box.deploy(sum("in")).action("Pipeline.Sum")).isEqualTo(Action.UNCHANGED);
        Files.setLastModifiedTime(file, time);
        box.deploy(sum("in"));
        Files.setLastModifiedTime(counts("in/a.parquet", 2), time);
        assertThat(file).hasSize(size);
        assertThat(problem(() -> box.rows("Source.Counts")).code()).isEqualTo(Code.FILE_CHANGED);
        box.deploy(sum("in"));
        assertThat(box.values("Sum")).containsExactly(2L);
    }

    @Test
    void partitionsReadAlikeInEverySpellingInPlaceAndCopied() {
        counts("in/ts=2024-01-01T10%3A00Z/day=2024-02-29/n%20o=1e1/a.parquet", 1);
        counts("in/ts=2024-01-01 10%3A00%3A01.5/day=2024-03-01 00%3A00%3A00/n%20o=.5/a.parquet", 2);
        counts("in/ts=2024-01-01t10:00+0530/day=__HIVE_DEFAULT_PARTITION__/n%20o=inf/a.parquet", 3);
        counts("in/ts=2024-01-02/day=0001-01-01/n%20o=%2B2/a.parquet", 4);
        counts("in/ts=2024-01-03T00%3A00%3A00 -01/day=9999-12-31/n%20o=3.0/a.parquet", 5);
        var byN = from(
                        "ByN",
                        new SourceBuilder("S")
                                .external(StampedFields.TYPE, "in")
                                .outputStream())
                .keyBy(f -> f.n);
        List<String> expected = List.of(
                "2024-01-01T10:00:00.000Z,2024-02-29,10.0,1",
                "2024-01-01T10:00:01.500Z,2024-03-01,0.5,2",
                "2024-01-01T04:30:00.000Z,,Infinity,3",
                "2024-01-02T00:00:00.000Z,0001-01-01,2.0,4",
                "2024-01-03T01:00:00.000Z,9999-12-31,3.0,5");
        box.deploy(byN);
        assertThat(box.stored("Source.S").files()).isEmpty();
        assertThat(box.rows("ByN")).isEqualTo(expected);
        counts("in/ts=2024-01-04/day=2024-01-04/n%20o=0/at 10:30.parquet", 6);
        box.deploy(byN);
        assertThat(box.stored("Source.S").files()).hasSize(6);
        assertThat(box.rows("ByN")).hasSize(6).containsAll(expected);
    }

    @Test
    void pathsStayText() {
        counts("a\\b[1]/x*{y,z}%41/c\\[2].parquet", 1);
        counts("a\\b[1]/[3].parquet", 10);
        counts("a\\b1/3.parquet", 100);
        counts("c[1]/?.parquet", 1);
        counts("c[1]/d.parquet", 10);
        counts("c1/d.parquet", 100);
        for (String folder : List.of("a\\b[1]", "c[1]")) {
            box.deploy(sum(folder), new SourceBuilder("Copied").files(CountFields.TYPE, folder, "**/*.parquet"));
            assertThat(box.values("Sum")).containsExactly(11L);
            assertThat(box.values("Source.Counts")).isEqualTo(box.values("Source.Copied"));
        }
    }

    @Test
    void aWindowsPathGivesItsPartitionsWithSlashes() {
        assertThat(duck("SELECT " + Table.pathWithin("C:\\trips", "\\", Quoting.STANDARD)
                        + " FROM (SELECT 'C:\\trips\\year=2024\\a.parquet' AS " + Table.PATH + ")"))
                .containsExactly("year=2024/a.parquet");
    }

    @Test
    void aFilterOnAPartitionSkipsTheOtherFiles() throws IOException {
        file("year=2023/k=a/p.parquet", "1 AS rider_count, 1.5::DOUBLE AS fare");
        Path other = file("year=2024/k=a/p.parquet", "2 AS rider_count, 1.5::DOUBLE AS fare");
        // The footer stays sound, but reading this file's pages fails.
        byte[] bytes = Files.readAllBytes(other);
        Arrays.fill(bytes, 4, 60, (byte) 0x7F);
        Files.write(other, bytes);
        box.deploy(from("Old", TRIPS).filter(f -> f.year.lessThan(2024)).aggregate(f -> Sum(f.riderCount)));
        assertThat(box.values("Old")).containsExactly(2L);
        assertThat(box.failure(totals()).code().category()).isEqualTo(Category.ENGINE);
    }

    @Test
    void everyFilesSchemaIsChecked() throws IOException {
        file("year=2023/k=a/1.parquet", "1 AS rider_count, 1.5::DOUBLE AS fare");
        Map.of(
                        "1.5 AS rider_count, 1.5::DOUBLE AS fare",
                        "\"1.5\" is not an Integer",
                        "NULL::INTEGER AS rider_count, 1.5::DOUBLE AS fare",
                        "is null",
                        "1 AS rider_count",
                        "no column \"fare\"")
                .forEach((columns, words) -> {
                    file("year=2023/k=a/2.parquet", columns);
                    Diagnostic problem = box.failure(totals());
                    assertThat(problem.message()).contains(words);
                    assertThat(problem.location().file()).endsWith("2.parquet");
                });
        file("year=2023/k=a/2.parquet", "1 AS rider_count, 'NA' AS fare");
        assertThat(box.failure(totals()).help()).contains("`files`", ".nullMarkers(\"NA\")");
        Files.delete(box.root.resolve("trips/year=2023/k=a/2.parquet"));
        file("year=20.5/k=a/1.parquet", "1 AS rider_count, 1.5::DOUBLE AS fare");
        assertThat(box.failure(totals()).message()).contains("\"20.5\" is not an Integer");
    }

    @Test
    void aFolderThatChangesWhileItIsPrintedFailsTheRead() {
        counts("in/a.parquet", 1);
        box.deploy(sum("in"));
        Writer meddling = new ProxyWriter(new StringWriter()) {
            @Override
            protected void beforeWrite(int length) {
                counts("in/b.parquet", 2);
            }
        };
        try (Snapshot snapshot = box.edk.snapshot()) {
            assertThatThrownBy(() -> snapshot.print("Source.Counts", Printer.CSV, OptionalLong.empty(), meddling))
                    .isInstanceOfSatisfying(
                            EdkException.class, e -> assertThat(e.code()).isEqualTo(Code.FILE_CHANGED));
        }
    }
}
