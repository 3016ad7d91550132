package dev.edk.tests.files;

import static dev.edk.tests.Sandbox.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Limits;
import dev.edk.diagnostic.Location;
import dev.edk.dsl.*;
import dev.edk.dsl.Aggregations;
import dev.edk.dsl.Analytics;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.RowType;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.Template;
import dev.edk.format.Printer;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.template.TemplateJson;
import dev.edk.tests.Sandboxed;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import java.util.zip.ZipOutputStream;
import org.apache.poi.ss.usermodel.CellType;
import org.apache.poi.xssf.usermodel.XSSFWorkbook;
import org.dhatim.fastexcel.Workbook;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** JSON, Parquet and workbooks, in and out. */
class FormatTest extends Sandboxed {
    @Schema
    sealed interface Payment {}

    @Schema
    record Card(
            String number,
            @Nullable @Decimal(precision = 38, scale = 10) BigDecimal fee) implements Payment {}

    @Schema
    record Cash() implements Payment {}

    @Schema
    record Everything(
            boolean flag,
            long n,
            double x,
            @Decimal(precision = 30, scale = 4) BigDecimal d,
            String text,
            LocalDate day,
            Instant time,
            Long gap,
            List<@Nullable Double> array,
            Set<String> set,
            Map<LocalDate, Instant> dict,
            @Nullable Card struct,
            Payment variant) {}

    @Schema
    record Entry(String k, long unitCount, Double x) {}

    @Schema
    record Booking(
            String code, @Decimal(precision = 9, scale = 2) BigDecimal amount, LocalDate day, Instant time) {}

    private static List<Everything> everything() {
        List<String> texts = List.of(
                "plain", "", " padded ", "=1+1", "a,\"b\";\tc\r\nd", "007", "😀 \u0001 _x0041_ <&>", "true", "1,234");
        return IntStream.range(0, texts.size())
                .mapToObj(i -> new Everything(
                        i % 2 == 0,
                        List.of(Long.MIN_VALUE, (1L << 53) + 1, 42L).get(i % 3),
                        List.of(0.1 + 0.2, Double.NaN, -1e300, 1.234).get(i % 4),
                        new BigDecimal(i % 2 == 0 ? "12345678901234567890123456.7891" : "-0.0500"),
                        texts.get(i),
                        List.of(LocalDate.of(1, 1, 1), LocalDate.of(1900, 2, 28), LocalDate.of(2024, 2, 29))
                                .get(i % 3),
                        Instant.parse(List.of(
                                        "1969-12-31T23:59:59.999999Z",
                                        "2024-03-31T01:30:00.123Z",
                                        "9999-12-31T00:00:00Z")
                                .get(i % 3)),
                        i == 0 ? (Long) 1L : null,
                        Arrays.asList(null, Double.NEGATIVE_INFINITY, 0.1),
                        Set.copyOf(texts.subList(0, i)),
                        Map.of(LocalDate.of(2024, 1, 1 + i), Instant.EPOCH),
                        i % 2 == 0 ? null : new Card("\\", new BigDecimal("1234567890123456789012345678.0123456789")),
                        i % 2 == 0 ? new Cash() : new Card("", null)))
                .toList();
    }

    private void materialize(String file, String... streams) {
        try (Snapshot snapshot = box.edk.snapshot()) {
            snapshot.materialize(List.of(streams), box.root.resolve(file), List.of(), Printer.EXACT_CSV);
        }
    }

    private <T> List<T> read(RowType<?, T> type, String file) {
        box.deploy(new SourceBuilder("Read").file(type, file));
        try (Snapshot snapshot = box.edk.snapshot();
                Stream<T> rows = snapshot.read("Source.Read", type)) {
            return rows.toList();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"csv", "csv.gz", "json", "jsonl", "parquet", "xlsx"})
    void eachFormatReadsBackWhatItWrote(String extension) {
        for (List<Everything> rows : List.of(everything(), List.<Everything>of())) {
            box.deploy(new SourceBuilder("All").value(EverythingFields.TYPE, rows));
            materialize("all." + extension, "Writeable.All");
            assertThat(read(EverythingFields.TYPE, "all." + extension)).isEqualTo(rows);
        }
    }

    @Test
    void jsonIsReadExactly() {
        box.write(
                "in.json",
                "\uFEFF[{\"Unit_Count\": 9007199254740993.0, \"k\": \"a\", \"K\": 1, \"more\": {\"k\": []}},\r\n {\"k\": \"\", \"unit count\": \"-7\", \"x\": \"1.234,5\"}]");
        assertThat(read(EntryFields.TYPE, "in.json"))
                .containsExactly(new Entry("a", 9007199254740993L, null), new Entry("", -7, 1234.5));
        Map.of(
                        "{\"k\": \"a\", \"unitCount\": 2.6}",
                        "\"2.6\" is not an Integer",
                        "{\"k\": [7], \"unitCount\": 2}",
                        "is not a String",
                        "{\"k\": null, \"unitCount\": 2}",
                        "is null",
                        "{\"k\": \"a\"}",
                        "is missing",
                        "{\"k\": \"a\", \"k\": \"b\"}",
                        "Duplicate field",
                        "{\"k\": \"a\"",
                        "not valid JSON",
                        "[1]",
                        "is not a Struct",
                        "{\"k\": \"\\ud800\", \"unitCount\": 1}",
                        "surrogate",
                        "{\"z\": " + "[".repeat(100_000),
                        "nesting depth")
                .forEach((line, words) -> {
                    box.write("in.jsonl", "{\"k\": \"a\", \"unitCount\": 1, \"x\": null}\n\n" + line + "\n");
                    Diagnostic problem = problem(() -> read(EntryFields.TYPE, "in.jsonl"));
                    assertThat(problem.message()).contains(words);
                    assertThat(problem.location()).isEqualTo(new Location("in.jsonl", 3));
                });
        box.write("in.jsonl", "{\"k\": \"a\", \"unitCount\": 1, \"y\": 2}\n");
        assertThat(problem(() -> read(EntryFields.TYPE, "in.jsonl")).message()).contains("no column \"x\"");
    }

    @Test
    void nullMarkersAndBareBytesInJsonAndParquet() {
        box.write("in.jsonl", "{\"k\": \"é\", \"unitCount\": 1, \"x\": -999}\n");
        duck("COPY (SELECT encode('é') AS k, 1 AS unitCount, -999::DOUBLE AS x) TO " + quoted("in.parquet"));
        assertThat(read(EntryFields.TYPE, "in.parquet")).containsExactly(new Entry("é", 1, -999.0));
        for (String file : List.of("in.jsonl", "in.parquet")) {
            box.deploy(new SourceBuilder("Read").file(EntryFields.TYPE, file).nullMarkers("-999"));
            assertThat(box.rows("Source.Read")).containsExactly("é,1,");
        }
    }

    private String quoted(String file) {
        return "'" + box.root.resolve(file).toString().replace("'", "''") + "'";
    }

    @Test
    void parquetIsNeverRounded() {
        Consumer<String> write = columns -> duck("COPY (SELECT " + columns + ") TO " + quoted("in.parquet"));
        write.accept("'a' AS K, 2.0::DOUBLE AS unit_count, 0.5::FLOAT AS x");
        assertThat(read(EntryFields.TYPE, "in.parquet")).containsExactly(new Entry("a", 2, 0.5));
        Map.of(
                        "'a' AS k, 2.6::DOUBLE AS unit_count, 1 AS x",
                        "\"2.6\" is not an Integer",
                        "'a' AS k, 18446744073709551615::UBIGINT AS unit_count, 1 AS x",
                        "64 bits",
                        "NULL::VARCHAR AS k, 1 AS unit_count, 1 AS x",
                        "is null",
                        "'a' AS k",
                        "no column")
                .forEach((columns, words) -> {
                    write.accept(columns);
                    assertThat(problem(() -> read(EntryFields.TYPE, "in.parquet"))
                                    .message())
                            .contains(words);
                });
        box.write("in.parquet", "k,n\n");
        assertThat(problem(() -> read(EntryFields.TYPE, "in.parquet")).code()).isEqualTo(Code.BAD_FILE);
    }

    @Test
    void aParquetExportIsSortedAndDescribesItsDerivedColumns(@TempDir Path plain) {
        box.deploy(from(
                        "Out",
                        source("Entries", EntryFields.TYPE, List.of(new Entry("a", 1, null), new Entry("b", 2, 1.0))))
                .select(f -> new EntryFields(f) {
                    IntegerExpr twice = f.unitCount.times(2);
                })
                .select(f -> new EntryFields(f) {
                    IntegerExpr before = Analytics.Lag(f.twice, 1)
                            .over(Analytics.PartitionBy().orderBy(f.k));
                }));
        Path file = plain.resolve("out.parquet");
        try (Snapshot snapshot = box.edk.snapshot()) {
            snapshot.materialize(List.of("Pipeline.Out"), file, List.of("twice:desc"), Printer.CSV);
        }
        assertThat(duck("SELECT k FROM '" + file + "'")).containsExactly("b", "a");
        assertThat(duck("SELECT decode(value) FROM parquet_kv_metadata('" + file + "')"))
                .singleElement()
                .asString()
                .contains(
                        "\"before\":\"Lag(twice, 1).over(PartitionBy().orderBy(k)), in Pipeline.Out over Writeable.Entries; twice = unitCount.times(2)")
                .doesNotContain("\"k\":");
    }

    /** A workbook as Excel writes it, with the given rows below a title and a header. */
    private void workbook(String properties, String rows) throws IOException {
        ByteArrayOutputStream shell = new ByteArrayOutputStream();
        try (Workbook book = new Workbook(shell, "test", "1.0")) {
            book.newWorksheet("Notes").value(0, 0, "Read me");
            var sheet = book.newWorksheet("Bookings");
            sheet.value(0, 0, "All bookings");
            List<String> headers = List.of("Code", "Amount", "Day", "Time");
            List<String> formats = List.of("00000", "dd/mm/yyyy", "m/d/yy h:mm", "#,##0.00_D_M \"days\"");
            IntStream.range(0, 4).forEach(i -> {
                sheet.value(2, i, headers.get(i));
                sheet.style(2, i).format(formats.get(i)).set();
            });
        }
        try (ZipFile in =
                        new ZipFile(box.write("shell.zip", shell.toByteArray()).toFile());
                ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(box.root.resolve("in.xlsx")))) {
            for (ZipEntry entry : Collections.list(in.entries())) {
                String xml = new String(in.getInputStream(entry).readAllBytes(), UTF_8)
                        .replace("date1904=\"false\"", properties);
                out.putNextEntry(new ZipEntry(entry.getName()));
                out.write((entry.getName().endsWith("sheet2.xml")
                                ? xml.replace("</sheetData>", rows + "</sheetData>")
                                : xml)
                        .getBytes(UTF_8));
            }
        }
    }

    private static String booking(String amount) {
        return "<row r=\"5\"><c r=\"A5\" s=\"1\"><v>1067</v></c><c r=\"B5\" s=\"4\"" + amount
                + "</c><c r=\"C5\" s=\"2\"><v>45351</v></c><c r=\"D5\" s=\"3\"><v>45351.395833333336</v></c></row>";
    }

    @Test
    void aWorkbookHasRealDatesAndSavedResults() throws IOException {
        workbook("date1904=\"false\"", booking("><f>0.1+0.2</f><v>0.30000000000000004</v>"));
        assertThat(read(BookingFields.TYPE, "in.xlsx"))
                .containsExactly(new Booking(
                        "01067",
                        new BigDecimal("0.30"),
                        LocalDate.of(2024, 2, 29),
                        Instant.parse("2024-02-29T09:30:00Z")));
        assertThat(box.failure(new SourceBuilder("Read")
                                .file(BookingFields.TYPE, "in.xlsx")
                                .sheet("Booking"))
                        .help())
                .contains("Bookings");
        for (String epoch : List.of("1", "true")) {
            workbook("date1904=\"" + epoch + "\"", booking("><v>1</v>"));
            assertThat(read(BookingFields.TYPE, "in.xlsx").get(0).day())
                    .isEqualTo(LocalDate.of(2024, 2, 29).plusDays(1462));
        }
        for (String amount : List.of(" t=\"e\"><f>1/0</f><v>#DIV/0!</v>", "><f>1+1</f>", "><f>1+1</f><v></v>")) {
            workbook("", booking(amount));
            Diagnostic problem = problem(() -> read(BookingFields.TYPE, "in.xlsx"));
            assertThat(problem.message()).contains("In column \"Amount\"", "formula");
            assertThat(problem.location().line()).isEqualTo(5);
        }
        String sum = booking("><f>1+1</f><v>2</v>");
        workbook("", sum.replace("s=\"1\"><v>1067</v>", "t=\"str\"><f>IF(1,\"\",2)</f><v></v>"));
        assertThat(read(BookingFields.TYPE, "in.xlsx").get(0).code()).isEmpty();
        workbook("", sum.replace("1067", "1234567890123456"));
        assertThat(problem(() -> read(BookingFields.TYPE, "in.xlsx")).message()).contains("has more digits");
        workbook("", booking("><v>" + "1".repeat(Limits.ROW_LENGTH + 200_000) + "</v>"));
        assertThat(problem(() -> read(BookingFields.TYPE, "in.xlsx")).message()).contains("passes the limit");
    }

    @Test
    void aWorkbookGetsTypedCellsAndASheetForEachStream() throws IOException {
        var bookings = source(
                "Bookings: 2024/1",
                BookingFields.TYPE,
                List.of(new Booking("=1+1", new BigDecimal("2.50"), LocalDate.of(2024, 2, 29), Instant.EPOCH)));
        box.deploy(new SinkBuilder("Book")
                .file("out.xlsx")
                .from(bookings)
                .from(from("Count", bookings)
                        .aggregate(f -> Aggregations.Count())
                        .outputStream()));
        try (var in = Files.newInputStream(box.root.resolve("out.xlsx"));
                XSSFWorkbook book = new XSSFWorkbook(in)) {
            assertThat(book).extracting(sheet -> sheet.getSheetName()).containsExactly("Bookings_ 2024_1", "Count");
            assertThat(book.getSheetAt(0).getRow(1).iterator())
                    .toIterable()
                    .extracting(cell -> cell.getCellType())
                    .containsExactly(CellType.STRING, CellType.NUMERIC, CellType.NUMERIC, CellType.NUMERIC);
        }
        box.write("long.csv", "k,unit_count,x\n" + "a,1,\n".repeat(1_048_576));
        assertThat(box.failure(new SinkBuilder("Book")
                                .file("long.xlsx")
                                .from(from(
                                                "Narrow",
                                                new SourceBuilder("Long")
                                                        .file(EntryFields.TYPE, "long.csv")
                                                        .outputStream())
                                        .select(f -> Row.of(f.x))
                                        .outputStream()))
                        .message())
                .contains("1,048,575 rows");
        assertThat(box.root.resolve("long.xlsx")).doesNotExist();
    }

    /** Any outcome will do but an exception that is not a diagnostic about the file. */
    @ParameterizedTest
    @ValueSource(strings = {"all.csv", "all.json", "all.jsonl", "all.xlsx", "template.json", "value.json"})
    void damagedInputGivesADiagnostic(String name) throws IOException {
        var source = new SourceBuilder("All")
                .value(EverythingFields.TYPE, everything().subList(0, 2));
        box.deploy(source);
        box.write("value.json", box.print("Writeable.All", Printer.JSON));
        box.write(
                "template.json",
                new TemplateJson(
                                Templates.graph(Template.of(from("Out", source.outputStream())
                                        .filter(f -> f.array.anyMatch(x -> x.isNaN()))
                                        .aggregate(f -> f.text, f -> Row.of(Map.of("n", Aggregations.Sum(f.n)))))),
                                ".")
                        .text()
                        .replaceAll("\n *", ""));
        if (name.startsWith("all")) {
            materialize(name, "Writeable.All");
        }
        byte[] clean = Files.readAllBytes(box.root.resolve(name));
        Random random = new Random(15);
        int refused = 0;
        for (int round = 0; round < (name.startsWith("template") ? 1500 : 60); round++) {
            byte[] damaged =
                    random.nextInt(6) == 0 ? Arrays.copyOf(clean, random.nextInt(clean.length)) : clean.clone();
            if (damaged.length > 0) {
                damaged[random.nextInt(damaged.length)] = (byte)
                        (random.nextBoolean()
                                ? random.nextInt(256)
                                : pick(random, List.of('"', ',', '{', '[', '9', '-', 'e', '\n', ' ')));
            }
            Path file = box.write(name, damaged);
            try {
                Object unused = name.startsWith("all")
                        ? read(EverythingFields.TYPE, name)
                        : name.startsWith("value")
                                ? box.edk.set("Writeable.All", file, options())
                                : TemplateJson.read(file);
            } catch (EdkException e) {
                assertThat(e.code()).as(e.getMessage()).isNotIn(Code.ENGINE_FAILURE, Code.IO_FAILURE);
                refused++;
            }
        }
        assertThat(refused).isPositive();
    }

    @Test
    void aLargeSortedExportKeepsItsOrderAndItsText() throws IOException {
        String text = "a,\"b\"\\\r\n#😀";
        duck("COPY (SELECT '" + text
                + "' AS k, i * 11 % 120001 AS unitCount, NULL::DOUBLE AS x FROM range(120001) t(i)) TO "
                + quoted("in.parquet"));
        box.deploy(
                new SourceBuilder("Many").file(EntryFields.TYPE, "in.parquet").keyBy(f -> f.unitCount));
        materialize("many.jsonl", "Source.Many");
        assertThat(read(EntryFields.TYPE, "many.jsonl"))
                .isEqualTo(IntStream.range(0, 120001)
                        .mapToObj(i -> new Entry(text, i, null))
                        .toList());
    }

    @Test
    void anArrayIsNotJsonLines() {
        box.write("in.jsonl", "[\n{\"k\": \"a\", \"unitCount\": 1}\n]\n");
        assertThat(problem(() -> read(EntryFields.TYPE, "in.jsonl")).help()).contains("FileFormat.JSON");
    }
}
