package dev.edk.tests.tables;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.tables.Orders.*;
import static dev.edk.tests.tables.OtherWriter.row;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Action;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.internal.table.TableAccess;
import dev.edk.internal.table.TableFile;
import dev.edk.internal.table.TableName;
import dev.edk.internal.table.TableSnapshot;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import dev.edk.tests.cli.Shell;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables that Delta's Spark module wrote, by the statements of MakeDeltaTables. */
class DeltaTest extends Sandboxed {
    static void unpack(Sandbox box) throws IOException {
        try (ZipInputStream zip = new ZipInputStream(DeltaTest.class.getResourceAsStream("/tables/delta.zip"))) {
            for (ZipEntry entry = zip.getNextEntry(); entry != null; entry = zip.getNextEntry()) {
                box.write(entry.getName(), zip.readAllBytes());
            }
        }
    }

    @BeforeEach
    void unpackTables() throws IOException {
        unpack(box);
    }

    /** The rows of "orders" after so many of its statements. */
    static List<String> orders(int version) {
        return IntStream.range(0, version < 1 ? 0 : version < 5 ? 30 : 40)
                .filter(id -> id >= 30 || !((version >= 2 && id % 5 == 0) || (version >= 4 && id == 1)))
                .mapToObj(id -> id + "," + (version >= 3 && id < 30 && id % 7 == 0 ? -id : id * 10) + ","
                        + (id >= 30 ? "south" : List.of("north", "a/b =%é", "").get(id % 3)))
                .toList();
    }

    private Path log(String table, int version) {
        return box.root.resolve(String.format(Locale.ROOT, "%s/_delta_log/%020d.json", table, version));
    }

    private void forgetLogBefore(String table, int version) throws IOException {
        for (int i = 0; i < version; i++) {
            Files.delete(log(table, i));
        }
    }

    @Test
    @Tag("engine")
    void deletesAndUpdatesAreReadFromACheckpoint() throws IOException {
        forgetLogBefore("orders", 3);
        box.deploy(all(delta("orders")));

        assertThat(box.rows("All")).containsExactlyInAnyOrderElementsOf(orders(5));
        assertThat(box.stored("Source.S").rows()).hasValue(orders(5).size());
        assertThat(box.failure(delta("orders").snapshot(1)).message()).contains("has no version 1", "latest is 5");
    }

    @Test
    void eachVersionIsAsItWas() {
        for (int version = 0; version <= 5; version++) {
            box.deploy(delta("orders").snapshot(version));
            assertThat(box.rows("Source.S")).containsExactlyInAnyOrderElementsOf(orders(version));
        }
        assertThat(box.failure(delta("orders").snapshot(6)).message()).contains("has no version 6");
        assertThat(problem(() -> Template.of(delta("orders").snapshot("main"))).help())
                .contains(".snapshot(12)");
    }

    @Test
    @Tag("engine")
    @AlwaysMerging
    void anAppendedFileRefreshesByMerging() throws IOException {
        Files.delete(log("orders", 5).resolveSibling("00000000000000000005.crc"));
        Path held = Files.move(log("orders", 5), box.root.resolve("held"));
        box.deploy(totals(delta("orders")));
        List<String> before = box.rows("Totals");
        assertThat(box.deploy(totals(delta("orders"))).action("Source.S")).isEqualTo(Action.UNCHANGED);

        Files.move(held, log("orders", 5));
        Action appended = box.deploy(totals(delta("orders"))).action("Pipeline.Totals");
        assertThat(appended).isEqualTo(Action.MERGED);
        assertThat(box.rows("Totals"))
                .containsAll(before)
                .contains("south,3450")
                .hasSize(4);
    }

    @Test
    void theManualsExamplePublishesTotals() {
        var purchases = new SourceBuilder("Purchases")
                .delta(PurchaseFields.TYPE, "orders")
                .outputStream();
        var totals = new PipelineBuilder("Totals").from(purchases).aggregate(f -> f.region, f -> new Row() {
            StringExpr region = f.region;
            IntegerExpr n = Sum(f.n);
        });
        var sink = new SinkBuilder("Lake")
                .iceberg("lake/totals")
                .from(totals.outputStream())
                .partitionBy("region");
        var south = new PipelineBuilder("South")
                .from(purchases)
                .filter(f -> f.region.equalTo("south").and(f.id.greaterThan(37L)));
        box.deploy(sink, south);

        assertThat(OtherWriter.open(box.root.resolve("lake/totals")).read())
                .hasSize(4)
                .contains("south,3450");
        assertThat(box.rows("South")).containsExactly("38,380,south", "39,390,south");
    }

    @Schema
    record Home(@Nullable String town, @Nullable Long floor) {}

    @Schema
    record Tenant(long id, String name, @Nullable String note, LocalDate day) {}

    @Schema
    record Housed(String name, @Nullable Home home) {}

    @ParameterizedTest
    @Tag("engine")
    @ValueSource(strings = {"mapped-name", "mapped-id"})
    void mappedColumnsFollowRenamesDropsAndWidening(String table) throws IOException {
        forgetLogBefore(table, 8);
        box.deploy(
                all(new SourceBuilder("S").delta(TenantFields.TYPE, table)),
                new SourceBuilder("Homes").delta(HousedFields.TYPE, table));

        assertThat(box.rows("All"))
                .containsExactlyInAnyOrder("2,Bo,,2024-01-01", "3,Cy,,2024-01-02", "5000000000,Di,new,2024-01-03");
        assertThat(box.records("Source.Homes"))
                .map(found -> row(found.get("name"), found.get("home")))
                .containsExactlyInAnyOrder(row("Bo", row("Rome", null)), row("Cy", null), row("Di", row("Bern", 2L)));
    }

    @Schema
    record EveryType(
            @Nullable Boolean flag,
            @Nullable Long small,
            @Nullable Double real,
            @Nullable @Decimal(precision = 20, scale = 2) BigDecimal money,
            @Nullable Instant at,
            @Nullable Instant clock,
            @Nullable List<String> tags,
            @Nullable Instant hour,
            @Nullable @Decimal(precision = 5, scale = 2) BigDecimal price,
            @Nullable Boolean open) {}

    @Test
    @Tag("engine")
    void valuesAndPartitionsKeepTheirTypes() {
        var source = new SourceBuilder("S").delta(EveryTypeFields.TYPE, "types");
        Instant hour = Instant.parse("2024-03-01T10:00:00Z");
        Instant at = hour.plusNanos(123_456_000);
        box.deploy(
                all(source),
                from("Found", source.outputStream())
                        .filter(f -> f.hour.equalTo(hour)
                                .and(f.at.greaterThanOrEqualTo(at))
                                .and(f.small.lessThan(0L))
                                .and(f.open.equalTo(true))));

        List<Object> full = row(
                true,
                -7L,
                0.5,
                new BigDecimal("123456789012345678.90"),
                at,
                Instant.parse("2024-07-01T12:00:00Z"),
                List.of("a", "b"),
                hour,
                new BigDecimal("1.50"),
                true);
        assertThat(box.records("All"))
                .map(found -> row(found.values().toArray()))
                .containsExactlyInAnyOrder(full, row(new Object[10]));
        assertThat(box.rows("Found")).hasSize(1);
    }

    @Test
    void aFilterSparesTheFilesThatCannotMatch() throws IOException {
        var source = delta("orders").outputStream();
        box.deploy(delta("orders"));
        for (String name : names(box.root.resolve("orders/region=north"))) {
            Files.delete(box.root.resolve("orders/region=north").resolve(name));
        }
        box.deploy(
                from("Odd", source).filter(f -> f.region.isIn(List.of("a/b =%é", "west"))),
                from("High", source).filter(f -> f.id.greaterThan(37L)));

        assertThat(box.rows("Odd"))
                .containsExactlyInAnyOrderElementsOf(
                        orders(5).stream().filter(line -> line.endsWith("é")).toList());
        assertThat(box.rows("High")).containsExactly("38,380,south", "39,390,south");
        assertThat(problem(() -> box.rows("Source.S")).message()).contains("is gone", "vacuum");
    }

    @ParameterizedTest
    @CsvSource({"at, 2024-03-01T10:00:00.123Z", "clock, 2024-07-01T12:00:00Z"})
    void boundsOfTimesAreKnownOnlyToTheMinute(String column, Instant logged) {
        TableSnapshot table = new TableAccess(
                        new TableName(TableName.Format.DELTA, "types", Optional.empty()), box.root, name -> null)
                .read(Optional.of(1L), Optional.empty());
        Function<Instant, List<TableFile>> from = time -> table.files(List.of(new TableSnapshot.Comparison(
                column, dev.edk.type.Type.DATE_TIME, TableSnapshot.Operator.AT_LEAST, List.of(time))));

        assertThat(from.apply(logged.plusNanos(999_000))).hasSize(1);
        assertThat(from.apply(logged.plusSeconds(61))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3 | teleportation | UNSUPPORTED_TABLE | the feature "teleportation"
            3 | catalogManaged | UNSUPPORTED_TABLE | the feature "catalogManaged"
            4 | deletionVectors | UNSUPPORTED_TABLE | reader version 4
            three | deletionVectors | BAD_FILE | cannot be read
            """)
    void whatCannotBeReadIsRefusedByName(String readerVersion, String feature, Code code, String words)
            throws IOException {
        box.deploy(delta("orders"));
        Files.writeString(
                log("orders", 6),
                "{\"protocol\":{\"minReaderVersion\":" + readerVersion
                        + ",\"minWriterVersion\":7,\"readerFeatures\":[\"" + feature + "\"],\"writerFeatures\":[\""
                        + feature + "\"]}}\n");

        Diagnostic refused = box.failure(delta("orders"));
        assertThat(refused.message()).contains("Delta table orders", words);
        assertThat(refused.code()).isEqualTo(code);
        assertThat(box.rows("Source.S")).hasSameSizeAs(orders(5));
    }

    @Test
    void aTableThatIsNotWholeIsAnError() throws IOException {
        assertThat(box.failure(delta("nowhere")).message())
                .contains("There is no Delta table at " + box.root.resolve("nowhere"));
        assertThat(box.failure(iceberg("orders")).help()).contains(".delta(");
        assertThat(box.failure(new SourceBuilder("S").files(PurchaseFields.TYPE, "orders", "**/*.parquet"))
                        .help())
                .contains(".delta(TYPE, \"");

        for (String name : names(box.root.resolve("orders"))) {
            if (name.startsWith("deletion_vector")) {
                Files.delete(box.root.resolve("orders").resolve(name));
            }
        }
        assertThat(box.failure(delta("orders")).message()).contains("deletion_vector");
        Files.delete(log("orders", 4));
        assertThat(box.failure(delta("orders")).code()).isEqualTo(Code.BAD_FILE);
    }

    @Test
    void codegenWritesTheRecordOfTheCurrentSchema() {
        Shell shell = new Shell(box.root);
        assertThat(shell.ok("codegen", box.root.resolve("types")).replaceAll("\\s+", " "))
                .contains(
                        "record Types(",
                        "Long small",
                        "precision = 20",
                        "counts",
                        "@Nullable Instant hour",
                        "\"bytes\" is left out");
        assertThat(shell.ok("codegen", box.root.resolve("mapped-id")))
                .contains("String town", "String name")
                .doesNotContain("col-", "city");
    }
}
