package dev.edk.tests.tables;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.edk.dsl.*;
import dev.edk.tests.Sandboxed;
import dev.edk.tests.cli.Shell;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Logs in the forms that writers other than Spark's give them. They are written here, by Delta's protocol, over files that DuckDB writes. */
class DeltaLogTest extends Sandboxed {
    private static final ObjectMapper JSON = new ObjectMapper();

    /** Each column is its name, a space and the JSON of its type. */
    private static String start(List<String> partitions, String... columns) {
        ObjectNode action = JSON.createObjectNode();
        ObjectNode metadata = action.putObject("metaData").put("id", "x");
        metadata.putObject("format").put("provider", "parquet");
        metadata.put(
                "schemaString",
                Stream.of(columns)
                        .map(column -> column.split(" ", 2))
                        .map(parts -> "{\"name\":\"" + parts[0] + "\",\"type\":"
                                + (parts[1].startsWith("{") ? parts[1] : "\"" + parts[1] + "\"")
                                + ",\"nullable\":true,\"metadata\":{}}")
                        .collect(Collectors.joining(",", "{\"type\":\"struct\",\"fields\":[", "]}")));
        metadata.set("partitionColumns", JSON.valueToTree(partitions));
        return "{\"protocol\":{\"minReaderVersion\":1,\"minWriterVersion\":2}}\n" + action + "\n";
    }

    /** Writes a data file, and gives its action. */
    private ObjectNode add(String name, String logged, String query, Map<String, String> partition) {
        Path file = box.write("t/" + name, "");
        duck("COPY (" + query + ") TO '" + file.toString().replace("'", "''") + "' (FORMAT parquet)");
        ObjectNode action = JSON.createObjectNode();
        action.putObject("add")
                .put("path", logged)
                .put("size", file.toFile().length())
                .set("partitionValues", JSON.valueToTree(partition));
        return action;
    }

    private void log(String commit) {
        box.write("t/_delta_log/00000000000000000000.json", commit);
    }

    @Schema
    record Counted(long n) {}

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            a b.parquet            | a b.parquet
            a b+c.parquet          | a%20b+c.parquet
            at=10:00/a.parquet     | at=10:00/a.parquet
            at=10%3A00/a.parquet   | at=10%253A00/a.parquet
            100%/[é]#1?.parquet    | 100%/[é]#1?.parquet
            """)
    void aPathIsFoundEscapedOrNot(String name, String logged) {
        log("\uFEFF" + start(List.of(), "n long").replace("\n", "\r\n\r\n")
                + add(name, logged, "SELECT 5 AS n", Map.of()).toPrettyString() + "\n\n");
        box.deploy(new SourceBuilder("S").delta(CountedFields.TYPE, "t"));
        assertThat(box.rows("Source.S")).containsExactly("5");
    }

    @Schema
    record Gone(long n, @Nullable String gone) {}

    @Test
    void aTypeThatTheLibraryLacksStopsNoOtherColumn() {
        log(start(
                        List.of(),
                        "n long",
                        "gone void",
                        "lapse interval day to second",
                        "gaps {\"type\":\"array\",\"elementType\":\"void\",\"containsNull\":true}",
                        "point {\"type\":\"udt\",\"class\":\"Point\",\"sqlType\":\"double\"}")
                + add("a.parquet", "a.parquet", "SELECT 5 AS n", Map.of()));
        box.deploy(new SourceBuilder("S").delta(GoneFields.TYPE, "t"));

        assertThat(box.rows("Source.S")).containsExactly("5,");
        assertThat(new Shell(box.root).ok("codegen", box.root.resolve("t")))
                .contains(
                        "String gone",
                        "Double point",
                        "\"lapse\" is left out: no type holds its interval day to second");
    }

    @Schema
    record Parted(
            @Nullable Double ratio,
            @Nullable Double part,
            @Nullable @Decimal(precision = 9, scale = 2) BigDecimal price,
            @Nullable LocalDate day,
            @Nullable Long n) {}

    @Test
    void partitionsAreReadInEachWritersSpelling() {
        log(start(
                        List.of("ratio", "part", "price", "day", "n", "raw"),
                        "ratio double",
                        "part float",
                        "price decimal(9,2)",
                        "day date",
                        "n long",
                        "raw binary",
                        "x long")
                + add(
                        "a.parquet",
                        "a.parquet",
                        "SELECT 5 AS x",
                        Map.of(
                                "ratio",
                                "-inf",
                                "part",
                                "1.5E2",
                                "price",
                                "1E+2",
                                "day",
                                "__HIVE_DEFAULT_PARTITION__",
                                "n",
                                "",
                                "raw",
                                "\u0001")));
        box.deploy(new SourceBuilder("S").delta(PartedFields.TYPE, "t"));
        assertThat(box.rows("Source.S")).containsExactly("-Infinity,150.0,100.00,,");
    }

    @Schema
    record Timed(Instant hour, Instant at) {}

    /** The file says that its time is a clock's reading, as older writers in Rust do, but the table says that it is an instant. */
    @Test
    void onlyAZoneThatTheSourceNamesMovesAPartitionsTime() {
        log(start(List.of("hour"), "hour timestamp", "at timestamp")
                + add(
                        "a.parquet",
                        "a.parquet",
                        "SELECT TIMESTAMP '2024-07-01 12:00:00' AS \"at\"",
                        Map.of("hour", "2024-07-01 12:00:00")));
        ZoneId berlin = ZoneId.of("Europe/Berlin");
        var named = new SourceBuilder("Named")
                .delta(TimedFields.TYPE, "t")
                .zone(berlin)
                .outputStream();
        box.edk.deploy(
                Template.of(
                                new SourceBuilder("Plain").delta(TimedFields.TYPE, "t"),
                                from("Ten", named).filter(f -> f.hour.equalTo(Instant.parse("2024-07-01T10:00:00Z"))))
                        .inZone(ZoneId.of("Asia/Tokyo")),
                box.root);

        assertThat(box.rows("Source.Plain")).containsExactly("2024-07-01T12:00:00.000Z,2024-07-01T12:00:00.000Z");
        assertThat(box.rows("Ten")).containsExactly("2024-07-01T10:00:00.000Z,2024-07-01T12:00:00.000Z");
    }

    @Schema
    record Sample(long id, String text, Instant at, Instant widened, Instant hour) {}

    private static final Comparator<String> CODE_POINTS =
            (a, b) -> Arrays.compare(a.codePoints().toArray(), b.codePoints().toArray());

    /** The tests' own zone skips the quarter of an hour that starts here on its clocks. */
    private static final Instant SKIPPED = Instant.parse("1986-01-01T00:00:00Z");

    private static String text(Random random) {
        return IntStream.range(0, 1 + random.nextInt(4))
                .mapToObj(i -> pick(random, List.of("a", "b", "~", "é", "\uFFFD", "😀")))
                .collect(Collectors.joining());
    }

    /** A writer may keep only the start of a text, with or without a high character after it, and only the second of a time. */
    private static String statistics(Random random, List<Sample> rows) {
        ObjectNode statistics = JSON.createObjectNode().put("numRecords", rows.size());
        int kept = 1 + random.nextInt(4);
        ChronoUnit unit = pick(random, List.of(ChronoUnit.SECONDS, ChronoUnit.MILLIS));
        for (int end : List.of(0, rows.size() - 1)) {
            String whole =
                    rows.stream().map(Sample::text).sorted(CODE_POINTS).toList().get(end);
            String cut = whole.substring(
                    0, whole.offsetByCodePoints(0, Math.min(kept, whole.codePointCount(0, whole.length()))));
            statistics
                    .putObject(end == 0 ? "minValues" : "maxValues")
                    .put("id", rows.get(end).id())
                    .put(
                            "text",
                            cut + (end == 0 || cut.equals(whole) ? "" : pick(random, List.of("", "\uFFFD", "\u007F"))))
                    .put(
                            "at",
                            rows.stream()
                                    .map(Sample::at)
                                    .sorted()
                                    .toList()
                                    .get(end)
                                    .truncatedTo(unit)
                                    .atOffset(ZoneOffset.ofHours(random.nextInt(3)))
                                    .toString())
                    .put(
                            "widened",
                            LocalDate.ofInstant(rows.get(end).widened(), ZoneOffset.UTC)
                                    .toString());
        }
        return statistics.toString();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void pruningNeverChangesAResult(int seed) {
        Random random = new Random(seed);
        List<Sample> all = new ArrayList<>();
        StringBuilder commit = new StringBuilder(start(
                List.of("hour"), "id long", "text string", "at timestamp", "widened timestamp", "hour timestamp"));
        for (int file = 0; file < 8; file++) {
            Instant hour = SKIPPED.plusSeconds(300L * (file - 2));
            Instant day = SKIPPED.plus(file, ChronoUnit.DAYS);
            List<Sample> rows = IntStream.range(all.size(), all.size() + 3)
                    .mapToObj(id -> new Sample(
                            id, text(random), hour.plus(random.nextInt(2_000_000), ChronoUnit.MICROS), day, hour))
                    .toList();
            all.addAll(rows);
            ObjectNode action = add(
                    file + ".parquet",
                    file + ".parquet",
                    rows.stream()
                            .map(row -> "SELECT " + row.id() + " AS id, '" + row.text() + "' AS text, TIMESTAMPTZ '"
                                    + row.at() + "' AS \"at\", DATE '"
                                    + day.toString().substring(0, 10) + "' AS widened")
                            .collect(Collectors.joining(" UNION ALL ")),
                    Map.of(
                            "hour",
                            file % 2 == 0
                                    ? hour.toString()
                                    : hour.toString().replace("T", " ").replace("Z", "")));
            ((ObjectNode) action.get("add")).put("stats", statistics(random, rows));
            commit.append(action).append('\n');
        }
        log(commit.toString());

        var source = new SourceBuilder("S").delta(SampleFields.TYPE, "t").outputStream();
        List<TemplatePart> parts = new ArrayList<>();
        List<Predicate<Sample>> tests = new ArrayList<>();
        for (int i = 0; i < 50; i++) {
            Sample like = pick(random, all);
            int operator = random.nextInt(5);
            int column = i % 5;
            Function<Sample, Instant> time = List.<Function<Sample, Instant>>of(
                            Sample::at, Sample::widened, Sample::hour)
                    .get(column % 3);
            Comparator<Sample> order = column == 3
                    ? Comparator.comparing(Sample::text, CODE_POINTS)
                    : column == 4 ? Comparator.comparing(Sample::id) : Comparator.comparing(time);
            tests.add(row -> SIGNS.get(operator).contains(Integer.signum(order.compare(row, like))));
            parts.add(from("P" + i, source)
                    .filter(f -> column == 3
                            ? compare(f.text, operator, like.text())
                            : column == 4
                                    ? compare(f.id, operator, like.id())
                                    : compare(
                                            List.of(f.at, f.widened, f.hour).get(column), operator, time.apply(like))));
        }
        box.deploy(parts.toArray(TemplatePart[]::new));

        for (int i = 0; i < tests.size(); i++) {
            assertThat(box.records("P" + i))
                    .as("P" + i)
                    .extracting(row -> row.get("id"))
                    .containsExactlyElementsOf(
                            all.stream().filter(tests.get(i)).map(Sample::id).toList());
        }
    }

    /** The signs of a comparison that each operator of {@link #compare} lets through. */
    private static final List<List<Integer>> SIGNS =
            List.of(List.of(0), List.of(-1), List.of(-1, 0), List.of(1), List.of(0, 1));

    private static <L> BooleanExpr compare(ScalarExpr<?, L> column, int operator, L value) {
        return switch (operator) {
            case 0 -> column.equalTo(value);
            case 1 -> column.lessThan(value);
            case 2 -> column.lessThanOrEqualTo(value);
            case 3 -> column.greaterThan(value);
            default -> column.greaterThanOrEqualTo(value);
        };
    }
}
