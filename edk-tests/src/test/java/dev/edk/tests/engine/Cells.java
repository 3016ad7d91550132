package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.engine.Reference.*;

import dev.edk.dsl.*;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.Schema;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Groups of rows for aggregations: a table of edge cases, and seeded random ones. */
final class Cells {
    private Cells() {}

    @Schema
    record Cell(
            long group,
            @Nullable String tag,
            Long weight,
            Boolean flag,
            boolean wanted,
            Long n,
            Double x,
            @Nullable @Decimal(precision = 12, scale = 2) BigDecimal d,
            @Nullable String s,
            @Nullable LocalDate day,
            @Nullable Instant time,
            @Nullable List<@Nullable Long> list,
            @Nullable Map<String, @Nullable Double> mix) {}

    /** Each case lists indexes into the values below, -1 being null. */
    private static final Map<String, List<Integer>> EDGE_CASES = new TreeMap<>(Map.of(
            "one row",
            List.of(2),
            "all null",
            List.of(-1, -1),
            "some null",
            List.of(-1, 3, -1, 1),
            "all equal",
            List.of(1, 1, 1, 1, 1),
            "even count",
            List.of(3, 0, 2, 1),
            "ties",
            List.of(4, 4, 0, 0, 2),
            "two zeros",
            List.of(2, 5, 5, 2)));

    static Cell cell(long group, int index, Random random, Double x) {
        List<Object> v = index < 0
                ? Collections.nCopies(8, null)
                : List.of(
                        List.of(-7L, -1L, 0L, 3L, 1000L, 0L).get(index),
                        List.of(-2.5, -0.1, 0.0, 0.3, 1e3, -0.0).get(index),
                        new BigDecimal(List.of("-9.99", "-0.01", "0.00", "0.05", "1234.56", "0.00")
                                .get(index)),
                        List.of("", "Z", "a", "\uFFFD", "😀", "a").get(index),
                        LocalDate.parse(List.of(
                                        "0001-01-01",
                                        "1582-10-10",
                                        "1970-01-01",
                                        "2024-02-29",
                                        "9999-12-31",
                                        "1970-01-01")
                                .get(index)),
                        Instant.parse(List.of(
                                        "1500-01-01T00:00:00Z",
                                        "1969-12-31T23:59:59.999999Z",
                                        "1970-01-01T00:00:00Z",
                                        "2024-03-31T01:30:00Z",
                                        "2100-01-01T00:00:00.5Z",
                                        "1970-01-01T00:00:00Z")
                                .get(index)),
                        List.of(
                                        List.of(),
                                        List.of(1L),
                                        List.of(1L, 2L),
                                        Arrays.asList(1L, null),
                                        Arrays.asList(null, 5L, 6L),
                                        List.of(1L, 2L))
                                .get(index),
                        List.of(
                                        Map.of(),
                                        Map.of("p", 1.5),
                                        Map.of("p", -2.0, "q", 4.0),
                                        Collections.singletonMap("r", null),
                                        Map.of("q", 0.25, "r", 8.0),
                                        Map.of("p", 1.5))
                                .get(index));
        @SuppressWarnings("unchecked")
        Cell cell = new Cell(
                group,
                maybe(random, pick(random, List.of("fig", "Ähre", ""))),
                maybe(random, (long) random.nextInt(4)),
                index < 0 ? null : random.nextBoolean(),
                random.nextInt(3) > 0,
                (Long) v.get(0),
                x != null ? x : (Double) v.get(1),
                (BigDecimal) v.get(2),
                (String) v.get(3),
                (LocalDate) v.get(4),
                (Instant) v.get(5),
                (List<Long>) v.get(6),
                (Map<String, Double>) v.get(7));
        return cell;
    }

    static List<Cell> cells() {
        Random random = new Random(1);
        List<Cell> cells = new ArrayList<>();
        List<List<Integer>> groups = new ArrayList<>(EDGE_CASES.values());
        Stream.generate(() -> random.ints(1 + random.nextInt(12), -1, 6).boxed().toList())
                .limit(40)
                .forEach(groups::add);
        IntStream.range(0, groups.size())
                .forEach(group -> groups.get(group).forEach(index -> cells.add(cell(group, index, random, null))));
        Collections.shuffle(cells, random);
        return cells;
    }
}
