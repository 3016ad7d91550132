package dev.edk.tests.files;

import static dev.edk.tests.Sandbox.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Limits;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.dsl.*;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.FileSource;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.graph.FileFormat;
import dev.edk.tests.Sandboxed;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** CSV as people save it gives the clean file's rows, or an error that names the cause. */
class CsvTest extends Sandboxed {
    @Schema
    record Sale(
            String city,
            long unitCount,
            @Nullable @Decimal(precision = 9, scale = 2) BigDecimal price,
            LocalDate day,
            boolean paid) {}

    @Schema
    record Reading(@Nullable String id, Double x, @Nullable Instant time) {}

    private static final String HEADER = "city,unit_count,price,day,paid\n";
    private static final String BODY = "Köln,1200,1234.50,2024-01-31,true\n01067,-4,,2024-05-06,false\n";

    private List<String> read(String name, byte[] content, UnaryOperator<FileSource<SaleFields>> options) {
        box.write(name, content);
        box.deploy(options.apply(new SourceBuilder("Sales").file(SaleFields.TYPE, name)));
        return box.rows("Source.Sales");
    }

    private List<String> read(String content, UnaryOperator<FileSource<SaleFields>> options) {
        return read("in.csv", content.getBytes(UTF_8), options);
    }

    private static Arguments form(String name, UnaryOperator<String> change) {
        return Arguments.of(name, change);
    }

    static Stream<Arguments> forms() {
        return Stream.of(
                form("clean", text -> text),
                form("semicolons", text -> text.replace(',', ';')),
                form("tabs", text -> text.replace(',', '\t')),
                form("pipes", text -> text.replace(',', '|')),
                form("separator hint", text -> "sep=:\n" + text.replace(',', ':')),
                form("CRLF", text -> text.replace("\n", "\r\n")),
                form("CR", text -> text.replace('\n', '\r')),
                form("mixed line ends", text -> text.replace("true\n", "true\r\n")),
                form("byte-order mark", text -> "\uFEFF" + text),
                form("no last line end", String::strip),
                form(
                        "quotes",
                        text -> text.replaceAll("(?m)^|$", "\"")
                                .replace(",", "\",\"")
                                .replaceFirst("\n\"$", "\n")),
                form("spaces", text -> text.replace(",", ", ")),
                form("titles", text -> "Sales, \"May\n\nAll cities,,,,\n" + text),
                form("blank rows", text -> text.replace("true\n", "true\n\n,,,,\n \n")),
                form(
                        "other headers",
                        text -> text.replace("unit_count", " Unit Count ").replace("city", "CITY")),
                form("extra columns", text -> text.replaceAll("(?m)^(.+)$", "x,$1,")),
                form("another order", text -> text.replaceAll("(?m)^([^,\n]*),(.*)$", "$2,$1")),
                form("whole numbers with a point", text -> text.replace("1200", "1200.0")),
                form(
                        "decimal commas",
                        text -> text.replace(',', ';')
                                .replace("1234.50", "1.234,50")
                                .replace("1200", "1.200")),
                form(
                        "thousands",
                        text -> text.replace("1234.50", "\"1,234.50\"").replace("1200", "\"1,200\"")),
                form(
                        "day first",
                        text -> text.replace("2024-01-31", "31.01.2024").replace("2024-05-06", "6.5.2024")),
                form(
                        "month first",
                        text -> text.replace("2024-01-31", "1/31/2024 12:00 AM").replace("2024-05-06", "05/06/2024")),
                form(
                        "month names",
                        text -> text.replace("2024-01-31", "31-JAN-2024").replace("2024-05-06", "\"May 6, 2024\"")),
                form("booleans", text -> text.replace("true", "Yes").replace("false", "0")));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("forms")
    void needsNoOption(String name, UnaryOperator<String> form) {
        // The engine's own reader is tried on the longer one.
        for (int copies : List.of(1, 200)) {
            assertThat(read(form.apply(HEADER + BODY.repeat(copies)), source -> source))
                    .isEqualTo(BODY.repeat(copies).lines().toList());
        }
    }

    @Test
    void encodingsAndCompression() throws IOException {
        ByteArrayOutputStream zipped = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(zipped)) {
            out.write((HEADER + BODY).getBytes(UTF_8));
        }
        assertThat(List.of(
                        read("in.CSV.GZ", zipped.toByteArray(), source -> source),
                        read(
                                "in.csv",
                                ("\uFEFF" + HEADER + BODY).getBytes(StandardCharsets.UTF_16LE),
                                source -> source),
                        read(
                                "in.dat",
                                (HEADER + BODY).getBytes(StandardCharsets.ISO_8859_1),
                                source -> source.encoding("windows-1252").format(FileFormat.CSV))))
                .containsOnly(BODY.lines().toList());
        Diagnostic problem =
                problem(() -> read("in.csv", (HEADER + BODY).getBytes(StandardCharsets.ISO_8859_1), source -> source));
        assertThat(problem.help()).contains(".encoding(");
        assertThat(problem.location()).isEqualTo(new Location("in.csv", 2));
        assertThat(problem(() -> read("in.csv.gz", Arrays.copyOf(zipped.toByteArray(), 60), source -> source))
                        .message())
                .contains("gzip");
    }

    @ParameterizedTest
    @CsvSource(delimiterString = " => ", textBlock = """
            a,2.6,1,2024-01-01,true => In column "unit_count", "2.6" is not an Integer
            a,0x10,1,2024-01-01,true => "0x10" is not an Integer
            a,1_0,1,2024-01-01,true => "1_0" is not an Integer
            a,1.2E+11,1,2024-01-01,true => "1.2E+11" is not an Integer
            a,9223372036854775808,1,2024-01-01,true => does not fit the 64 bits
            a,,1,2024-01-01,true => is empty
            a,1,0.125,2024-01-01,true => more than 2 decimal places
            a,1,12345678,2024-01-01,true => does not fit DecimalType<9, 2>
            a,1,"2,5",2024-01-01,true => mixes two spellings
            a,1,1,2023-02-29,true => "2023-02-29" is not a Date
            a,1,1,2024-01-01 10:00,true => is not a Date
            a,1,1,05/06/2024,true => .dateFormat("d/M/yyyy")
            a,1,1,31/12/24,true => year of two digits
            a,1,1,2024-01-01,maybe => "maybe" is not a Boolean
            a,1,1,2024-01-01,true,more => 6 values for 5 columns
            a,1,1,2024-01-01 => 4 values for 5 columns
            "a,1,1,2024-01-01,true => never closes
            "a"b,1,1,2024-01-01,true => closing quote
            city,unit_count,price,day,paid => header appears again
            Total,1196,1,2024-01-01,true => .skipBelow(1)
            """)
    void aBadRowIsNamedByItsLine(String row, String words) {
        for (int copies : List.of(1, 200)) {
            Diagnostic problem = problem(() -> read(HEADER + BODY.repeat(copies) + row + "\n", source -> source));
            assertThat(problem.message() + problem.help()).contains(words);
            assertThat(problem.location()).isEqualTo(new Location("in.csv", 2L * copies + 2));
        }
    }

    @Test
    void optionsSettleWhatIsAmbiguous() {
        String file = "junk\na;1.234;NA;05/06/2024;n\nSum;1.234;;;\n";
        assertThat(read(
                        file,
                        source -> source.skipAbove(1)
                                .noHeader()
                                .skipBelow(1)
                                .separator(';')
                                .decimalMark(',')
                                .nullMarkers("NA")
                                .dateFormat("M/d/yyyy")))
                .containsExactly("a,1234,,2024-05-06,false");
        assertThat(problem(() -> read(HEADER + "a,\"1,234\",,2024-01-01,y\n", source -> source))
                        .help())
                .contains(".decimalMark(");
        assertThat(read(HEADER + BODY + "Total,1,,2024-01-01,y\n", source -> source.skipBelow(0)))
                .hasSize(3);
        read(HEADER + "a,1,,13/01/2024,y\n", source -> source);
        assertThat(box.stored("Source.Sales").messages())
                .singleElement()
                .extracting(message -> message.diagnostic().help())
                .isEqualTo("Pin this with .dateFormat(\"d/M/yyyy\").");
        assertThat(problem(() -> read("city,units\n", source -> source)).message())
                .contains("no column \"unitCount\", \"price\"", "headers are \"city\", \"units\"");
        assertThat(problem(() -> read(HEADER + BODY + BODY, source -> source.keyBy(f -> f.city)))
                        .message())
                .contains("in.csv", "the key \"01067\" occurs 2 times");
    }

    private List<String> readings(String content, UnaryOperator<FileSource<ReadingFields>> options) {
        box.write("in.csv", content);
        box.deploy(options.apply(new SourceBuilder("Readings").file(ReadingFields.TYPE, "in.csv")));
        return box.rows("Source.Readings");
    }

    @Test
    void timesTotalsAndPointsBetweenSemicolons() {
        UnaryOperator<FileSource<ReadingFields>> berlin = source -> source.zone(ZoneId.of("Europe/Berlin"));
        assertThat(readings("id,x,time\n a ,1e3,2024-07-01 12:00\n,NaN,2024-07-01T12:00:00.000001-02:00\n", berlin))
                .containsExactly("\" a \",1000.0,2024-07-01T10:00:00.000Z", ",NaN,2024-07-01T14:00:00.000001Z");
        assertThat(problem(() -> readings("id,x,time\na,1,2024-10-27 02:30\n", berlin))
                        .message())
                .contains("occurs twice in Europe/Berlin");
        assertThat(problem(() -> readings("id,x,time\na,1,2024-01-01T00:00:00.0000001Z\n", berlin))
                        .message())
                .contains("finer than a microsecond");
        for (int copies : List.of(2, 1000)) {
            assertThat(problem(() -> readings(
                                    "id,x,time\n" + "a,1.5,\n".repeat(copies) + "," + 1.5 * copies + ",\n",
                                    source -> source))
                            .message())
                    .contains("looks like a total");
            assertThat(problem(() -> readings("id;x;time\n" + "a;1.234;\n".repeat(copies), source -> source))
                            .help())
                    .contains(".decimalMark(");
        }
    }

    @Test
    void rowsReadEqualRowsKeptPlusRowsRejected() {
        String file = HEADER + BODY + "x,2.6,,2024-01-01,y\n\n" + BODY + "short\n";
        assertThat(read(file, source -> source.rejectBadRows(0.34))).hasSize(4);
        assertThat(box.records("Rejected.Sales"))
                .extracting(row -> row.get("line") + " " + row.get("text"))
                .containsExactly("4 x,2.6,,2024-01-01,y", "8 short");
        assertThat(problem(() -> read(file, source -> source.rejectBadRows(0.33)))
                        .message())
                .contains("2 of 6 rows are bad");
        assertThat(read(HEADER + BODY.repeat(200), source -> source.rejectBadRows(0)))
                .hasSize(400);
        assertThat(box.rows("Rejected.Sales")).isEmpty();
    }

    @Test
    void pastALimitAFileIsRefused() {
        assertThat(problem(() -> read(HEADER + "x".repeat(Limits.ROW_LENGTH + 100_000), source -> source))
                        .message())
                .contains("longer than the limit");
        assertThat(problem(() -> read(HEADER + "\"" + "x\n".repeat(Limits.ROW_LENGTH), source -> source))
                        .message())
                .contains("longer than the limit");
        assertThat(problem(() -> read(HEADER + "x,".repeat(Limits.COLUMNS + 1), source -> source))
                        .message())
                .contains("16,384 columns");
        assertThat(problem(() -> read("x,".repeat(Limits.COLUMNS + 1) + "\n1\n", source -> source))
                        .message())
                .contains("16,384 columns");
    }

    /** A title above the header sends a file to the reader in Java. */
    @Test
    void theEnginesReaderAndJavasAgreeOnDamagedFiles() {
        Random random = new Random(14);
        String clean = "a,1.5,2024-01-01T10:00:00Z\n\"b,\"\"c\",-2,\n";
        Function<String, Object> outcome = content -> {
            try {
                return readings(content, source -> source);
            } catch (EdkException e) {
                return e.code();
            }
        };
        for (int round = 0; round < 120; round++) {
            StringBuilder damaged = new StringBuilder(clean);
            for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
                int at = random.nextInt(damaged.length());
                damaged.replace(
                        at,
                        at + random.nextInt(2),
                        pick(
                                random,
                                List.of(
                                        "", "\"", ",", "\n", "\r", " ", "\t", "0", "e", ".", "-", "\\", "#", "\0", "é",
                                        " \"", "\" ")));
            }
            String file = "id,x,time\n" + clean.repeat(110) + damaged + clean.repeat(3);
            assertThat(outcome.apply(file))
                    .as(Text.quote(damaged.toString()))
                    .isEqualTo(outcome.apply("Title\n" + file));
        }
    }

    @Schema
    record Numbers(Long n, Double x) {}

    @Test
    void theEnginesReaderAndJavasAgreeOnNumbers() {
        Random random = new Random(15);
        Function<String, Object> outcome = content -> {
            box.write("in.csv", content);
            try {
                box.deploy(new SourceBuilder("Numbers").file(NumbersFields.TYPE, "in.csv"));
                return box.rows("Source.Numbers");
            } catch (EdkException e) {
                return e.code();
            }
        };
        for (int round = 0; round < 80; round++) {
            String number = Stream.generate(
                            () -> pick(random, List.of("1", "0", "25", "7", "-", "+", ".", "e", "_", "0x", " ")))
                    .limit(1 + random.nextInt(4))
                    .collect(Collectors.joining());
            String cell = random.nextInt(4) == 0 ? '"' + number + '"' : number;
            String clean = "a+b,-12,1.5e+3\n".repeat(150);
            String file = "id,n,x\n" + clean + (round % 2 == 0 ? "c," + cell + ",1\n" : "c,1," + cell + "\n") + clean;
            assertThat(outcome.apply(file)).as(cell).isEqualTo(outcome.apply("Title\n" + file));
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 1000})
    void anOddRowInTheMiddleIsSeenAtAnySize(int copies) {
        UnaryOperator<String> amid =
                rows -> "id,x,time\n" + "a,2,\n".repeat(copies) + rows + "b,1,\n".repeat(copies + 9);
        Map.of(
                        "c,1,,\n",
                        "4 values for 3 columns",
                        "Subtotal,5,\n",
                        "looks like a total",
                        "North Total," + 2 * copies + ",\n",
                        "looks like a total",
                        "Total," + 2 * copies + ",\n",
                        "looks like a total",
                        "Nord Ergebnis," + 2 * copies + ",\n",
                        "looks like a total",
                        "ИТОГО," + 2 * copies + ",\n",
                        "looks like a total",
                        "小計,5,\n",
                        "looks like a total",
                        "c,+-1,\n",
                        "is not a Float",
                        "\"c\" \"d\",1,\n",
                        "closing quote",
                        "c,1.234,\nd,\"1,5\",\n",
                        "mixes two spellings")
                .forEach((rows, words) -> assertThat(problem(() -> readings(amid.apply(rows), source -> source))
                                .message())
                        .contains(words));
        assertThat(readings(amid.apply("  \"c\",1,\nTotal Energy,7,\n"), source -> source))
                .contains("c,1.0,", "Total Energy,7.0,");
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 40_000})
    void aTotalIsSeenInAColumnThatIsNotRead(int copies) {
        String rows = "a,tea,2,\n".repeat(copies);
        assertThat(problem(() -> readings(
                                "id,product,x,time\n" + rows + "a,Subtotal,4,\n" + rows.repeat(5), source -> source))
                        .location()
                        .line())
                .isEqualTo(copies + 2);
    }

    @Test
    void skippingTheLastTotalDoesNotHideAnother() {
        String file = "id,x,time\na,10,\na,20,\nTotal,30,\n" + "b,1,\n".repeat(9) + "Total,9,\n";
        assertThat(problem(() -> readings(file, source -> source.skipBelow(1)))
                        .location()
                        .line())
                .isEqualTo(4);
    }

    @Test
    void rowsAboveTheHeaderAreNotTakenForTitles() {
        String file = "id,y,time\na,1,2024-01-01\nid,x,time\nb,2,\n";
        Diagnostic problem = problem(() -> readings(file, source -> source));
        assertThat(problem.location().line()).isEqualTo(2);
        assertThat(problem.help()).contains(".skipAbove(2)");
        assertThat(readings(file, source -> source.skipAbove(2))).containsExactly("b,2.0,");
        assertThat(readings("Made,by,hand\nid,x,time\nb,2,\n", source -> source))
                .containsExactly("b,2.0,");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1000})
    void aNullMarkerIsSeenInAnySpelling(int copies) {
        for (String row : List.of("NA,-999,", "NA,-999.0,", "\tNA,\t-999,", "NA\u00A0,-9.99e2,")) {
            assertThat(readings(
                            "id,x,time\n" + "a,1,\n".repeat(copies) + row + "2024-01-01 00:00:00\n",
                            source -> source.nullMarkers("NA", "-999")))
                    .endsWith("a,1.0,", ",,2024-01-01T00:00:00.000Z");
        }
    }

    @Test
    void aKeyIsUniqueAcrossTheFilesOfAFolder() {
        box.write("in/1.csv", "id,x,time\na,1,\n");
        box.write("in/2.csv", "id,x,time\nb,1,\n");
        var keyed = new SourceBuilder("Readings")
                .files(ReadingFields.TYPE, "in", "*.csv")
                .keyBy(f -> f.id);
        box.deploy(keyed);
        box.write("in/3.csv", "id,x,time\na,2,\n");
        assertThat(box.failure(keyed).message()).contains("The key \"a\" is in both 1.csv and 3.csv");
    }
}
