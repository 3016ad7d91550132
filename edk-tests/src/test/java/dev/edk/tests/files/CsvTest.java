package dev.edk.tests.files;

import static dev.edk.tests.Sandbox.*;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Limits;
import dev.edk.diagnostic.Location;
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
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** CSV as people save it gives the clean file's rows, or an error that names the cause. */
class CsvTest extends Sandboxed {
    @Schema
    record Sale(
            String city,
            long unitCount,
            @Nullable @Decimal(precision = 9, scale = 2) BigDecimal price,
            LocalDate day,
            boolean paid) {}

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
        assertThat(read(HEADER + BODY + "Total,1,,2024-01-01,y\n", source -> source.keepTotals()))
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
}
