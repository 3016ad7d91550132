package dev.edk.internal.format;

import static dev.edk.internal.format.QuickReaders.pick;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.EdkException;
import dev.edk.engine.Settings;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.format.csv.CsvHeading;
import dev.edk.internal.format.csv.QuickCsv;
import dev.edk.internal.format.grid.GridReading;
import dev.edk.internal.format.grid.Heading;
import dev.edk.internal.format.grid.Survey;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever file the engine's reader accepts, the reader in Java reads to the same rows and notes, after a survey of some rows or of all. */
class CsvReadersTest {
    private static final int FILES = Integer.getInteger("edk.files", 600);
    /** Stands for a byte that is not UTF-8. */
    private static final char BAD_BYTE = '\u0002';

    private static final Map<Kind, List<String>> PLAIN = Map.of(
            Kind.STRING,
                    List.of("bob", "Köln", "a b", "x,y;z", "say \"hi\"", "two\nlines", "007", "#1", "back\\", "12"),
            Kind.INTEGER, List.of("0", "5", "-12", "40", "9223372036854775807", "007", "-0"),
            Kind.FLOAT, List.of("1.5", "-0.0", "3", "1e3", "1.234", "2.5E-7", "0.1", "1e308", ".5", "5."),
            Kind.DECIMAL, List.of("1.50", "-0.05", "12", "3.1", "-0"),
            Kind.BOOLEAN, List.of("true", "FALSE", "True"),
            Kind.DATE, List.of("2024-02-29", "1999-12-31"),
            Kind.DATE_TIME, List.of("2024-02-29T10:00:00Z", "2024-02-29 23:59:59.999999", "1970-01-01T00:00:00+05:45"));
    /** As other countries and programs write them. */
    private static final List<Map<Kind, List<String>>> HABITS = List.of(
            Map.of(),
            Map.of(
                    Kind.INTEGER,
                    List.of("7", "1.234", "-12.345.678"),
                    Kind.FLOAT,
                    List.of("1,5", "1,234", "3", "-1.234,5", "2,5E-7", ",5"),
                    Kind.DECIMAL,
                    List.of("1,50", "1.000", "12", "1.234,56"),
                    Kind.DATE,
                    List.of("31.01.2024", "01.02.2024", "2024-03-04"),
                    Kind.DATE_TIME,
                    List.of("31.01.2024 10:00", "01.02.2024 23:59:59", "1.2.2024 9:05"),
                    Kind.BOOLEAN,
                    List.of("yes", "N", "1")),
            Map.of(
                    Kind.INTEGER,
                    List.of("7", "1,234", "+5"),
                    Kind.FLOAT,
                    List.of("1,234.5", "1.234", "1,234", "$3.50", "(2.5)"),
                    Kind.DECIMAL,
                    List.of("1,234.50", "0.5", "12"),
                    Kind.DATE,
                    List.of("01/31/2024", "01/02/2024", "3 Mar 2024"),
                    Kind.DATE_TIME,
                    List.of("01/31/2024 10:00", "01/02/2024 1:02 PM", "2024/03/31 02:30:00", "2024-01-02 03:04")));

    private static final List<ReadOptions> OPTIONS = List.of(
            ReadOptions.defaults().withNullMarkers("NA", "-999"),
            ReadOptions.defaults().withNullMarkers("01.02.2024", "1,5", "a b"),
            ReadOptions.defaults().withDecimalMark(','),
            ReadOptions.defaults().withDecimalMark('.'),
            ReadOptions.defaults().withDateFormat("dd.MM.yyyy"),
            ReadOptions.defaults().withDateFormat("yyyy-dd-MM"),
            ReadOptions.defaults().withZone("Europe/Berlin"),
            ReadOptions.defaults().withEncoding("windows-1252"),
            ReadOptions.defaults().withHeader(false),
            ReadOptions.defaults().withHeader(false).withSkipAbove(1),
            ReadOptions.defaults().withRejectedShare(1),
            ReadOptions.defaults().withSerialDates(true));

    private static final List<String> ODD = List.of(
            "",
            " ",
            "NA",
            " NA",
            "-999",
            "-999.0",
            "Total",
            "Subtotal",
            "North Total",
            "1,5",
            "1.000",
            "5-",
            "(5)",
            "$5",
            "1e",
            "1e-99999",
            "-",
            "+5",
            "1_0",
            "0x1",
            "nan",
            "inf",
            "c1",
            "\uFEFFc0",
            "\u00A0",
            "a\r\nb",
            "a\rb",
            "\0",
            "2023-02-29",
            "2024-02-29 24:00:00",
            "1.005",
            "yes",
            "a" + BAD_BYTE,
            "\t",
            "5 ",
            "--5",
            "1e+",
            "1.e1",
            ".",
            "1-2",
            "1.5",
            "13/01/2024",
            "01/13/2024",
            "1,234",
            "€5",
            "a\u00A0b",
            "-1e-400");
    private static final List<Type> TYPES = List.of(
            Type.STRING,
            Type.STRING,
            Type.INTEGER,
            Type.INTEGER,
            Type.FLOAT,
            Type.decimal(9, 2),
            Type.BOOLEAN,
            Type.DATE,
            Type.DATE_TIME);

    @Test
    void theReadersAgreeOnWholeFiles(@TempDir Path folder) throws IOException {
        Random random = new Random(Long.getLong("edk.seed", 21));
        int compared = 0;
        try (DuckDb engine = EmbeddedEngine.cold(Settings.defaults()).connect()) {
            for (int round = 0; round < FILES; round++) {
                List<Field> columns = IntStream.range(0, 1 + random.nextInt(4))
                        .mapToObj(i -> new Field("c" + i, pick(random, TYPES).orNullIf(random.nextBoolean())))
                        .toList();
                int unread = columns.size() > 1 && random.nextBoolean() ? random.nextInt(columns.size()) : -1;
                Type row = Type.struct(IntStream.range(0, columns.size())
                        .filter(i -> i != unread)
                        .mapToObj(columns::get)
                        .toList());
                ReadOptions options = random.nextInt(3) == 0 ? pick(random, OPTIONS) : ReadOptions.defaults();
                String text = file(random, columns);
                byte[] bytes = text.getBytes(UTF_8);
                IntStream.range(0, bytes.length)
                        .filter(i -> bytes[i] == BAD_BYTE)
                        .forEach(i -> bytes[i] = (byte) 0xE9);
                Path place = Files.createDirectory(folder.resolve("round" + round));
                Reading reading = new Reading(
                        engine,
                        Files.write(place.resolve("in.csv"), bytes),
                        "in.csv",
                        Optional.empty(),
                        row,
                        options,
                        place);
                compared += compare(reading, row + " " + options + "\n" + text) ? 1 : 0;
            }
        }
        assertThat(compared).as("files that the engine's reader took").isGreaterThan(FILES / 6);
    }

    private static boolean compare(Reading reading, String description) throws IOException {
        Heading heading;
        try {
            heading = CsvHeading.of(reading.text(), reading.headers(), reading.options());
        } catch (EdkException | IOException refusedAtAnySize) {
            return false;
        }
        Object expected = QuickReaders.outcome(reading, () -> GridReading.load(reading, heading, Survey.ALL_ROWS));
        assertThat(QuickReaders.outcome(reading, () -> GridReading.load(reading, heading, 2)))
                .as(description)
                .isEqualTo(expected);
        return QuickReaders.agrees(reading, () -> QuickCsv.load(reading, heading, 2), expected, description);
    }

    private static String file(Random random, List<Field> columns) {
        String separator = pick(random, List.of(",", ",", ",", ";", "\t", "|"));
        String end = pick(random, List.of("\n", "\n", "\r\n", "\r"));
        // Each column has its own habits, which hold for all its rows.
        List<Boolean> quoted =
                columns.stream().map(column -> random.nextInt(4) == 0).collect(Collectors.toCollection(ArrayList::new));
        boolean padded = random.nextInt(4) == 0;
        List<String> spaces = columns.stream()
                .map(column -> padded && random.nextInt(3) > 0 ? " " : "")
                .collect(Collectors.toCollection(ArrayList::new));
        Map<Kind, List<String>> habit = pick(random, HABITS);
        List<List<String>> rows = new ArrayList<>();
        rows.add(columns.stream().map(Field::name).toList());
        for (int count = 1 + random.nextInt(12); count > 0; count--) {
            rows.add(columns.stream()
                    .map(column -> random.nextInt(30) == 0
                            ? pick(random, ODD)
                            : pick(
                                    random,
                                    habit.getOrDefault(
                                            column.type().kind(),
                                            PLAIN.get(column.type().kind()))))
                    .toList());
        }
        if (random.nextInt(8) == 0) {
            String label = pick(random, List.of("", "World", "All total"));
            List<String> sums = IntStream.range(0, columns.size())
                    .mapToObj(i -> columns.get(i).type().kind().number() ? sum(rows, i) : label)
                    .toList();
            rows.add(random.nextBoolean() ? rows.size() : 1 + random.nextInt(rows.size()), sums);
        }
        StringBuilder text = new StringBuilder(random.nextInt(8) == 0 ? "\uFEFF" : "");
        text.append(random.nextInt(8) == 0 ? "Sales" + end : "");
        int start = text.length();
        // Some writers end each line in a separator. A row that has a value there has slipped.
        if (random.nextInt(8) == 0) {
            rows.replaceAll(row -> Stream.concat(
                            row.stream(), Stream.of(row.get(0).equals("c0") || random.nextInt(10) > 0 ? "" : "7"))
                    .toList());
            quoted.add(false);
            spaces.add("");
        }
        for (List<String> row : rows) {
            boolean header = text.length() == start;
            text.append(IntStream.range(0, row.size())
                            .mapToObj(i -> (header || i == 0 ? "" : spaces.get(i))
                                    + cell(row.get(i), separator, quoted.get(i)))
                            .collect(Collectors.joining(separator)))
                    .append(
                            random.nextInt(60) == 0
                                    ? pick(random, List.of(separator, end + end, "\r\n", "\n", end + " " + end, "\""))
                                    : "")
                    .append(end);
        }
        return random.nextInt(5) == 0 ? text.substring(0, text.length() - end.length()) : text.toString();
    }

    private static String sum(List<List<String>> rows, int column) {
        return rows.stream()
                .map(row -> row.get(column))
                .filter(text -> text.matches("-?[0-9]+(\\.[0-9]+)?"))
                .map(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .toPlainString();
    }

    private static String cell(String text, String separator, boolean quoted) {
        return quoted || Stream.of(separator, "\"", "\n", "\r").anyMatch(text::contains)
                ? '"' + text.replace("\"", "\"\"") + '"'
                : text;
    }
}
