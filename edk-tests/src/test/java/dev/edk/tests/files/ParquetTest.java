package dev.edk.tests.files;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Parquet from other writers means the same to {@code files} and to {@code external}. */
@Tag("engine")
class ParquetTest extends Sandboxed {
    @Schema
    record Plain(Instant millis, String json, long u8, double u32, double single, String bare, Long nothing) {}

    @Schema
    record Converted(
            Instant nanos,
            Instant utcNanos,
            String id,
            @Decimal(precision = 20, scale = 0) BigDecimal u64,
            double half,
            String bare) {}

    @Schema
    record Document(double a) {}

    @Schema
    record Parsed(Document json) {}

    @Schema
    record ValueByValue(String clock, String json, String bare, double single) {}

    @Schema
    record Owner(String id, String on, String since, List<LocalDate> days) {}

    @Schema
    record Lists(List<String> codes, List<@Nullable Double> weights, Owner owner) {}

    @Schema
    record Sorted(Set<String> codes, Map<Long, String> stock, List<Long> none) {}

    @Schema
    record Inner(@Column("B") long upper, @Column("b") long lower) {}

    @Schema
    record Twins(
            @Column("A") long upper, long a, @Column("A_1") long third, Inner inner) {}

    @Schema
    record N(long n) {}

    @Schema
    record Lenient(long n, double wide, N inner, String fine) {}

    @Schema
    record Wide(@Decimal(precision = 38, scale = 2) BigDecimal wide) {}

    @Schema
    record InnerWide(Wide inner) {}

    @Schema
    record Photo(String photo) {}

    @Schema
    record InnerPhoto(Photo inner) {}

    @Schema
    record Fine(Instant utcFine) {}

    @Schema
    record Day(LocalDate day) {}

    @Schema
    record Days(List<LocalDate> days) {}

    @Schema
    record At(Instant at) {}

    @Schema
    record Legacy(List<Long> bare, List<Long> twoLevels, List<N> tuples) {}

    /** The rows as the computing engine sees them in place, which must be those that are copied in. */
    private <R extends Row> String read(RowType<R, ?> type, String folder) {
        box.deploy(
                from("InPlace", new SourceBuilder("E").external(type, folder).outputStream())
                        .filter(f -> Expressions.Const(true)),
                new SourceBuilder("F").files(type, folder, "*.parquet"));
        assertThat(box.values("InPlace")).isEqualTo(box.values("Source.F")).isEqualTo(box.values("Source.E"));
        return box.get("InPlace")
                .replaceAll("\\{key:\\{file:a.parquet,row:\\d+},value:", "")
                .replace("\\", "");
    }

    private <R extends Row> String refusal(RowType<R, ?> type, String folder) {
        Diagnostic copied = box.failure(new SourceBuilder("S").files(type, folder, "*.parquet"));
        assertThat(box.failure(new SourceBuilder("S").external(type, folder))).isEqualTo(copied);
        return copied.location().line() + " " + copied.message();
    }

    private boolean inPlace() {
        return box.stored("Source.E").files().isEmpty();
    }

    @Test
    void everyScalarIsRead() {
        ParquetFixtures.bring(box, "scalars");
        assertThat(read(PlainFields.TYPE, "scalars"))
                .contains("millis:2024-03-15T09:30:00.123Z,json:{a: 1.10},u8:255,u32:4294967295.0,single:"
                        + (double) 0.1f + ",bare:é,nothing:null");
        assertThat(inPlace()).isTrue();
        assertThat(read(ConvertedFields.TYPE, "scalars"))
                .contains("nanos:2024-03-15T09:30:00.123456Z,utcNanos:2024-03-15T09:30:00.123456Z,"
                        + "id:00000000-0000-0000-0000-0000000000ff,u64:18446744073709551615,half:1.5,bare:é");
        assertThat(box.stored("Source.E").messages())
                .singleElement()
                .satisfies(note -> assertThat(note.diagnostic().message()).contains("copied", "\"nanos\""));
        assertThat(read(ParsedFields.TYPE, "scalars")).contains("json:{a:1.1}");
        assertThat(read(ValueByValueFields.TYPE, "scalars"))
                .contains("clock:09:30:00,json:{a: 1.10},bare:é,single:" + (double) 0.1f);
    }

    @Test
    void nestedValuesAreRead() {
        ParquetFixtures.bring(box, "nested");
        assertThat(read(ListsFields.TYPE, "nested"))
                .contains(
                        "codes:[1.10,1.1],weights:[1.0,null],owner:{id:42,on:yes,since:2024-01-01,days:[2024-01-01]}");
        assertThat(inPlace()).isTrue();
        assertThat(read(SortedFields.TYPE, "nested"))
                .contains("codes:[1.1,1.10],stock:[{key:9,value:1},{key:10,value:007}],none:[]");
    }

    @Test
    void theExactNameWinsAtEveryDepth() {
        ParquetFixtures.bring(box, "twins");
        assertThat(read(TwinsFields.TYPE, "twins")).contains("upper:2,a:1,third:3,inner:{upper:5,lower:4}");
    }

    @Test
    void whatCannotBeReadExactlyIsRefusedByNameAndOnlyIfItIsDeclared() {
        ParquetFixtures.bring(box, "unreadable");
        assertThat(refusal(WideFields.TYPE, "unreadable")).contains("\"wide\"", "more than 38 digits");
        assertThat(refusal(InnerWideFields.TYPE, "unreadable")).contains("\"inner.wide\"", "more than 38 digits");
        assertThat(refusal(PhotoFields.TYPE, "unreadable"))
                .startsWith("2 ")
                .contains("\"photo\"", "FFD8", "binary data");
        assertThat(refusal(InnerPhotoFields.TYPE, "unreadable")).contains("\"inner.photo\"", "binary data");
        assertThat(read(FineFields.TYPE, "unreadable"))
                .contains("2024-03-15T09:30:00.123456Z")
                .doesNotContain("001");
        assertThat(read(LenientFields.TYPE, "unreadable")).contains("inner:{n:3},fine:2024-03-15 09:30:00.123456001");
    }

    @Test
    void nullsAndRangesAreCheckedWithAndWithoutStatistics() {
        for (String name : List.of("far", "far-without-statistics")) {
            ParquetFixtures.bring(box, name);
            assertThat(refusal(DayFields.TYPE, name)).startsWith("2 ").contains("outside the years 1 to 9999");
            assertThat(refusal(DaysFields.TYPE, name)).startsWith("2 ").contains("outside the years 1 to 9999");
            assertThat(refusal(NFields.TYPE, name)).startsWith("2 ").contains("is null");
        }
    }

    private void write(String folder, Map<String, String> metadata, MessageType schema, Group row) throws IOException {
        Path file = Files.createDirectories(box.root.resolve(folder)).resolve("a.parquet");
        Files.deleteIfExists(file);
        try (var out = ExampleParquetWriter.builder(new LocalOutputFile(file))
                .withType(schema)
                .withExtraMetaData(metadata)
                .build()) {
            out.write(row);
        }
    }

    private void writeTimes(Map<String, String> metadata, String day, String at) throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType(
                "message m { required int32 day (DATE); required int64 at (TIMESTAMP(MICROS,true)); }");
        write(
                "in",
                metadata,
                schema,
                new SimpleGroup(schema)
                        .append("day", (int) LocalDate.parse(day).toEpochDay())
                        .append("at", Instant.parse(at).toEpochMilli() * 1000));
    }

    @Test
    void datesThatALegacyCalendarMovesAreRefused() throws IOException {
        var marked = Map.of("org.apache.spark.version", "3.5.0", "org.apache.spark.legacyDateTime", "");
        for (Map<String, String> legacy : List.of(marked, Map.of("org.apache.spark.version", "2.4.8"))) {
            writeTimes(legacy, "1582-10-14", "1899-12-31T23:59:59Z");
            assertThat(refusal(DayFields.TYPE, "in")).contains("legacy calendar");
            assertThat(refusal(AtFields.TYPE, "in")).contains("legacy calendar");
        }
        writeTimes(marked, "1582-10-15", "1900-01-01T00:00:00Z");
        assertThat(read(DayFields.TYPE, "in")).contains("1582-10-15");
        assertThat(read(AtFields.TYPE, "in")).contains("1900-01-01T00:00:00.000Z");
        writeTimes(Map.of("org.apache.spark.version", "3.5.0"), "1000-01-01", "1000-01-01T00:00:00Z");
        assertThat(read(DayFields.TYPE, "in")).contains("1000-01-01");
    }

    @Test
    void olderFormsOfListsAreRead() throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("""
                message m {
                  repeated int32 bare;
                  required group twoLevels (LIST) { repeated int64 array; }
                  required group tuples (LIST) { repeated group array { required int64 n; optional int32 m; } }
                }""");
        Group row = new SimpleGroup(schema).append("bare", 1).append("bare", 2);
        row.addGroup("twoLevels").append("array", 3L);
        row.addGroup("tuples").addGroup("array").append("n", 4L);
        write("in", Map.of(), schema, row);
        assertThat(read(LegacyFields.TYPE, "in")).contains("bare:[1,2],twoLevels:[3],tuples:[{n:4}]");
    }

    @Schema
    record Mixed(
            long n,
            Double x,
            @Decimal(precision = 12, scale = 2) BigDecimal d,
            @Nullable String s,
            Instant at,
            List<Long> ns) {}

    /** A null marker that never occurs sends a file through the reader in Java. */
    @Test
    void inPlaceByTheEngineAndValueByValueAgree() {
        Random random = new Random(11);
        for (int round = 0; round < (SPARK ? 3 : 12); round++) {
            boolean plain = round % 3 != 2;
            Supplier<String> whole = () -> pick(
                    random,
                    plain
                            ? List.of("TINYINT", "USMALLINT", "UINTEGER", "BIGINT")
                            : List.of("UBIGINT", "DOUBLE", "DECIMAL(9,0)"));
            for (int file = 0; file < 3; file++) {
                Path path = box.write("in/" + file + ".parquet", "");
                duck("COPY (SELECT (hash(i, " + random.nextInt(99) + ") % 100)::" + whole.get() + " AS "
                        + pick(random, List.of("n", "N"))
                        + ", (nullif(i, 2) / 7)::" + pick(random, List.of("FLOAT", "DOUBLE", "INTEGER"))
                        + " AS x, (i / 4)::"
                        + pick(
                                random,
                                List.of("DECIMAL(4,1)", "DECIMAL(12,2)", plain ? "DECIMAL(9,0)" : "DECIMAL(30,2)"))
                        + " AS d, "
                        + pick(random, List.of("'\"é\\' || i", "encode('ü' || i)", "to_json([i])"))
                        + " AS s, (TIMESTAMP '1969-12-31 23:59:58.25' + to_seconds(i))::"
                        + pick(random, List.of("TIMESTAMP", "TIMESTAMP_MS", plain ? "TIMESTAMPTZ" : "TIMESTAMP_NS"))
                        + " AS \"at\", range(i)::" + whole.get()
                        + "[] AS ns FROM range(" + random.nextInt(6) + ") t(i)) TO '"
                        + path.toString().replace("'", "''") + "'");
            }
            read(MixedFields.TYPE, "in");
            assertThat(inPlace()).isEqualTo(plain);
            List<Object> byEngine = box.values("Source.F");
            box.deploy(new SourceBuilder("F")
                    .files(MixedFields.TYPE, "in", "*.parquet")
                    .nullMarkers("never"));
            assertThat(box.values("Source.F")).isEqualTo(byEngine);
        }
    }
}
