package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.engine.Reference.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.dsl.BooleanExpr;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.Expr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.NumberExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.function.Aggregation;
import dev.edk.sql.Care;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** One table of edge cases, and seeded random groups, for every aggregation on every type that it takes. */
@Tag("engine")
class AggregationTest extends Sandboxed {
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

    /** One of the cell's columns, and its zero if it is a number. */
    private record Operand(
            String name, Function<CellFields, Expr<?>> column, Function<Cell, Object> value, Object zero) {}

    private record Spec(String name, Function<CellFields, Expr<?>> expression, Function<List<Cell>, Object> expected) {}

    private static final List<Operand> OPERANDS = List.of(
            new Operand("n", f -> f.n, Cell::n, 0L),
            new Operand("x", f -> f.x, cell -> cell.x() == null ? null : cell.x() + 0.0, 0.0),
            new Operand("d", f -> f.d, Cell::d, new BigDecimal("0.00")),
            new Operand("s", f -> f.s, Cell::s, null),
            new Operand("day", f -> f.day, Cell::day, null),
            new Operand("time", f -> f.time, Cell::time, null),
            new Operand("list", f -> f.list, Cell::list, null));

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

    private static Cell cell(long group, int index, Random random, Double x) {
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

    private static List<Cell> cells() {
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

    private static List<Object> column(List<Cell> cells, Function<Cell, Object> value) {
        return cells.stream().map(value).toList();
    }

    private static List<Spec> ordered(Operand v) {
        Function<List<Cell>, List<Object>> all = cells -> column(cells, v.value());
        Function<List<Cell>, List<Cell>> tagged = cells -> cells.stream()
                .filter(cell -> cell.tag() != null && v.value().apply(cell) != null)
                .toList();
        Function<List<Cell>, List<Object>> byWeight = cells -> present(column(
                cells.stream()
                        .filter(cell -> cell.weight() != null)
                        .sorted(Comparator.comparing(Cell::weight))
                        .toList(),
                v.value()));
        BiFunction<List<Cell>, Integer, Object> find = (cells, end) -> at(
                sorted(column(
                        tagged.apply(cells).stream()
                                .filter(cell ->
                                        v.value().apply(cell).equals(at(sorted(all.apply(tagged.apply(cells))), end)))
                                .toList(),
                        Cell::tag)),
                0);
        return List.of(
                new Spec("Count", f -> Count(v.column().apply(f)), cells ->
                        (long) present(all.apply(cells)).size()),
                new Spec("NullCount", f -> NullCount(v.column().apply(f)), cells ->
                        (long) Collections.frequency(all.apply(cells), null)),
                new Spec("DistinctCount", f -> DistinctCount(v.column().apply(f)), cells ->
                        (long) set(all.apply(cells)).size()),
                new Spec("Unique", f -> Unique(v.column().apply(f)), cells -> unique(all.apply(cells))),
                new Spec(
                        "Median",
                        f -> Median(v.column().apply(f)),
                        cells -> at(
                                sorted(all.apply(cells)),
                                present(all.apply(cells)).size() / 2)),
                new Spec("Mode", f -> Mode(v.column().apply(f)), cells -> mode(all.apply(cells))),
                new Spec("Minimum", f -> Minimum(v.column().apply(f)), cells -> at(sorted(all.apply(cells)), 0)),
                new Spec("Maximum", f -> Maximum(v.column().apply(f)), cells -> at(sorted(all.apply(cells)), -1)),
                new Spec("FindMinimum", f -> FindMinimum(f.tag, v.column().apply(f)), cells -> find.apply(cells, 0)),
                new Spec("FindMaximum", f -> FindMaximum(f.tag, v.column().apply(f)), cells -> find.apply(cells, -1)),
                new Spec("First", f -> First(v.column().apply(f), f.weight), cells -> at(byWeight.apply(cells), 0)),
                new Spec("Last", f -> Last(v.column().apply(f), f.weight), cells -> at(byWeight.apply(cells), -1)),
                new Spec("CollectSet", f -> CollectSet(v.column().apply(f)), cells -> set(all.apply(cells))),
                new Spec(
                        "CollectArray",
                        f -> CollectArray(v.column().apply(f), f.weight),
                        cells -> present(column(
                                cells.stream()
                                        .sorted(Comparator.comparing(Cell::weight, Reference::compare))
                                        .toList(),
                                v.value()))),
                new Spec(
                        "CollectDict",
                        f -> CollectDict(f.tag, v.column().apply(f)),
                        cells -> perTag(cells, v, Reference::unique)),
                new Spec(
                        "CollectDictCount",
                        f -> CollectDictCount(v.column().apply(f)),
                        cells -> dict(all.apply(cells), key -> (long) Collections.frequency(all.apply(cells), key))));
    }

    private static Object perTag(List<Cell> cells, Operand v, Function<List<Object>, Object> figure) {
        return dict(
                column(cells, Cell::tag),
                tag -> figure.apply(column(
                        cells.stream().filter(cell -> tag.equals(cell.tag())).toList(), v.value())));
    }

    private static List<Spec> numeric(Operand v) {
        Function<CellFields, NumberExpr<?, ?>> x =
                f -> (NumberExpr<?, ?>) v.column().apply(f);
        Function<List<Cell>, List<Double>> xs = cells -> floats(column(cells, v.value()));
        BiFunction<List<Cell>, BiFunction<List<Double>, List<Double>, Object>, Object> paired = (cells, figure) -> {
            List<Cell> whole = cells.stream()
                    .filter(cell -> cell.weight() != null && v.value().apply(cell) != null)
                    .toList();
            return figure.apply(xs.apply(whole), floats(column(whole, Cell::weight)));
        };
        Function<List<Object>, Object> average =
                values -> mean(values, present(values).size(), v.zero());
        return List.of(
                new Spec(
                        "Sum",
                        f -> byType(v, Sum(f.n), Sum(f.x), Sum(f.d)),
                        cells -> sum(column(cells, v.value()), v.zero())),
                new Spec(
                        "Mean",
                        f -> byType(v, Mean(f.n), Mean(f.x), Mean(f.d)),
                        cells -> average.apply(column(cells, v.value()))),
                new Spec(
                        "Span",
                        f -> byType(v, Span(f.n), Span(f.x), Span(f.d)),
                        cells -> span(column(cells, v.value()))),
                new Spec(
                        "CollectDictSum",
                        f -> byType(
                                v, CollectDictSum(f.tag, f.n), CollectDictSum(f.tag, f.x), CollectDictSum(f.tag, f.d)),
                        cells -> perTag(cells, v, values -> sum(values, v.zero()))),
                new Spec(
                        "CollectDictMean",
                        f -> byType(
                                v,
                                CollectDictMean(f.tag, f.n),
                                CollectDictMean(f.tag, f.x),
                                CollectDictMean(f.tag, f.d)),
                        cells -> perTag(cells, v, average)),
                new Spec(
                        "Variance",
                        f -> Variance(x.apply(f)),
                        cells -> covariance(xs.apply(cells), xs.apply(cells), 1)),
                new Spec(
                        "StdDev",
                        f -> StdDev(x.apply(f)),
                        cells -> root(covariance(xs.apply(cells), xs.apply(cells), 1))),
                new Spec(
                        "PopulationVariance",
                        f -> PopulationVariance(x.apply(f)),
                        cells -> covariance(xs.apply(cells), xs.apply(cells), 0)),
                new Spec(
                        "PopulationStdDev",
                        f -> PopulationStdDev(x.apply(f)),
                        cells -> root(covariance(xs.apply(cells), xs.apply(cells), 0))),
                new Spec("Skewness", f -> Skewness(x.apply(f)), cells -> shape(xs.apply(cells), 3)),
                new Spec("Kurtosis", f -> Kurtosis(x.apply(f)), cells -> shape(xs.apply(cells), 4)),
                new Spec(
                        "Percentile",
                        f -> Percentile(x.apply(f), 0.3),
                        cells -> percentile(column(cells, v.value()), 0.3)),
                new Spec(
                        "WeightedMean",
                        f -> WeightedMean(x.apply(f), f.weight),
                        cells -> paired.apply(cells, Reference::weightedMean)),
                new Spec(
                        "Covariance",
                        f -> Covariance(x.apply(f), f.weight),
                        cells -> paired.apply(cells, (a, b) -> covariance(a, b, 1))),
                new Spec(
                        "PopulationCovariance",
                        f -> PopulationCovariance(x.apply(f), f.weight),
                        cells -> paired.apply(cells, (a, b) -> covariance(a, b, 0))),
                new Spec(
                        "Correlation",
                        f -> Correlation(x.apply(f), f.weight),
                        cells -> paired.apply(cells, Reference::correlation)),
                new Spec(
                        "LinearRegression",
                        f -> {
                            var fit = LinearRegression(x.apply(f), f.weight);
                            return Row.of(fit.intercept, fit.coefficients, fit.rSquared, fit.n);
                        },
                        cells -> paired.apply(cells, Reference::line)));
    }

    private static Expr<?> byType(Operand v, Expr<?>... choices) {
        return choices[OPERANDS.indexOf(v)];
    }

    private static List<Spec> others() {
        BiFunction<List<Cell>, String, List<Double>> dense = (cells, key) -> cells.stream()
                .filter(cell -> cell.mix() != null)
                .map(cell -> Objects.requireNonNullElse(cell.mix().get(key), 0.0))
                .toList();
        BiFunction<List<Cell>, Function<List<Double>, Object>, Object> sparse = (cells, figure) -> dict(
                cells.stream()
                        .filter(cell -> cell.mix() != null)
                        .flatMap(cell -> cell.mix().keySet().stream())
                        .toList(),
                key -> figure.apply(dense.apply(cells, key)));
        BiFunction<List<Cell>, Function<List<Long>, Object>, Object> byIndex = (cells, figure) -> {
            List<List<Long>> lists = present(cells.stream().map(Cell::list).toList());
            return IntStream.range(0, lists.stream().mapToInt(List::size).max().orElse(0))
                    .mapToObj(i -> figure.apply(lists.stream()
                            .filter(list -> list.size() > i)
                            .map(list -> list.get(i))
                            .toList()))
                    .toList();
        };
        return List.of(
                new Spec("Count", f -> Count(), cells -> (long) cells.size()),
                new Spec(
                        "Any",
                        f -> Any(f.flag),
                        cells -> column(cells, Cell::flag).contains(true)),
                new Spec(
                        "Every",
                        f -> Every(f.flag),
                        cells -> !column(cells, Cell::flag).contains(false)),
                new Spec("Span of dates", f -> Span(f.day), cells -> span(column(cells, Cell::day))),
                new Spec("Span of times", f -> Span(f.time), cells -> span(column(cells, Cell::time))),
                new Spec(
                        "within an expression",
                        f -> Maximum(f.n).minus(Minimum(f.n)).plus(Count()),
                        cells -> span(column(cells, Cell::n)) instanceof Long span ? span + cells.size() : null),
                new Spec("SparseDictSum", f -> SparseDictSum(f.mix), cells -> sparse.apply(cells, xs -> sum(xs, 0.0))),
                new Spec(
                        "SparseDictMean",
                        f -> SparseDictMean(f.mix),
                        cells -> sparse.apply(cells, xs -> mean(xs, xs.size(), 0.0))),
                new Spec(
                        "SparseDictVariance",
                        f -> SparseDictVariance(f.mix),
                        cells -> sparse.apply(cells, xs -> covariance(xs, xs, 1))),
                new Spec(
                        "SparseDictCovariance",
                        f -> SparseDictCovariance(f.mix),
                        cells -> sparse.apply(cells, xs -> sparse.apply(cells, ys -> covariance(xs, ys, 1)))),
                new Spec("ArraySum", f -> ArraySum(f.list), cells -> byIndex.apply(cells, values -> sum(values, 0L))),
                new Spec(
                        "ArrayMean",
                        f -> ArrayMean(f.list),
                        cells -> byIndex.apply(
                                cells, values -> mean(values, present(values).size(), 0L))));
    }

    static Stream<Arguments> tables() {
        return Stream.of(Care.values())
                .flatMap(care -> Stream.of(
                                OPERANDS.stream().map(v -> Arguments.of("ordered " + v.name(), care, ordered(v))),
                                OPERANDS.stream()
                                        .limit(3)
                                        .map(v -> Arguments.of("numeric " + v.name(), care, numeric(v))),
                                Stream.of(Arguments.of("others", care, others())))
                        .flatMap(each -> each)
                        // Only sums and the quick median differ in a careful run.
                        .filter(table -> !SPARK
                                || care == Care.FAST
                                || table.get()[0].toString().startsWith("numeric")));
    }

    private static Row row(List<Spec> specs, Function<Spec, Expr<?>> expression) {
        Map<String, Expr<?>> columns = new LinkedHashMap<>();
        specs.forEach(spec -> columns.put(spec.name(), expression.apply(spec)));
        return Row.of(columns);
    }

    private void check(String pipeline, List<Spec> specs, List<List<Cell>> groups) {
        List<Map<String, Object>> actual = box.records(pipeline);
        assertThat(actual).hasSameSizeAs(groups);
        for (int i = 0; i < groups.size(); i++) {
            for (Spec spec : specs) {
                assertClose(
                        actual.get(i).get(spec.name()),
                        spec.expected().apply(groups.get(i)),
                        pipeline + ": " + spec.name() + " of " + groups.get(i));
            }
        }
    }

    private static List<List<Cell>> groups(List<Cell> cells) {
        return List.copyOf(cells.stream()
                .collect(Collectors.groupingBy(Cell::group, TreeMap::new, Collectors.toList()))
                .values());
    }

    @ParameterizedTest(name = "{0}, {1}")
    @MethodSource("tables")
    void agreesWithPlainJava(String table, Care care, List<Spec> specs) {
        List<Cell> cells = cells();
        var source = source("Cells", CellFields.TYPE, cells);
        Map<String, TemplatePart> parts = new LinkedHashMap<>(Map.of(
                "Grouped",
                from("Grouped", source)
                        .aggregate(
                                f -> f.group,
                                f -> row(specs, spec -> spec.expression().apply(f)))));
        if (!SPARK || (care == Care.FAST && table.matches("others|.* (x|list)"))) {
            parts.put(
                    "Where",
                    from("Where", source)
                            .aggregate(
                                    f -> f.group,
                                    f -> row(
                                            specs,
                                            spec -> spec.expression().apply(f).where(f.wanted))));
            parts.put(
                    "All",
                    from("All", source)
                            .aggregate(f -> row(specs, spec -> spec.expression().apply(f))));
            parts.put(
                    "None",
                    from("None", source)
                            .filter(f -> f.group.lessThan(0))
                            .aggregate(f -> row(specs, spec -> spec.expression().apply(f))));
        }
        box.deploy(care, Template.of(parts.values()).graph());
        Map<String, List<List<Cell>>> expected = Map.of(
                "Grouped",
                groups(cells),
                "Where",
                groups(cells).stream()
                        .map(group -> group.stream().filter(Cell::wanted).toList())
                        .toList(),
                "All",
                List.of(cells),
                "None",
                List.of(List.of()));
        parts.keySet().forEach(name -> check(name, specs, expected.get(name)));
    }

    @Test
    void nanAndInfinity() {
        Random random = new Random(2);
        double nan = Double.NaN;
        double inf = Double.POSITIVE_INFINITY;
        List<List<Double>> values = List.of(
                List.of(nan),
                List.of(nan, nan, 1.0, 2.0),
                List.of(inf),
                List.of(1.0, inf, 2.0, 3.0, 5.0),
                List.of(-inf, inf, nan, 0.5, 7.0),
                List.of(inf, -inf));
        List<Cell> cells = IntStream.range(0, values.size())
                .boxed()
                .flatMap(group -> values.get(group).stream().map(x -> cell(group, 2, random, x)))
                .toList();
        List<Spec> specs = Stream.concat(ordered(OPERANDS.get(1)).stream(), numeric(OPERANDS.get(1)).stream())
                .toList();
        box.deployHard(from("Odd", source("Cells", CellFields.TYPE, cells))
                .aggregate(
                        f -> f.group, f -> row(specs, spec -> spec.expression().apply(f))));
        check("Odd", specs, groups(cells));
    }

    @Test
    void theTableCoversEveryAggregation() {
        Set<String> tested = Stream.of(ordered(OPERANDS.get(0)), numeric(OPERANDS.get(0)), others())
                .flatMap(List::stream)
                .map(Spec::name)
                .collect(Collectors.toSet());
        assertThat(Arrays.stream(Aggregation.values())
                        .filter(each -> each != Aggregation.CUSTOM)
                        .map(Aggregation::label))
                .isSubsetOf(tested);
    }

    @Test
    void nullIsAGroupAndNullabilityIsInferred() {
        var source = source("Cells", CellFields.TYPE, cells());
        box.deploy(from("Tags", source).aggregate(f -> Row.of(f.tag, f.wanted), (f, key) -> new Row() {
            BooleanExpr wanted = f.wanted;
            IntegerExpr least = Minimum(f.group);
            IntegerExpr leastWanted = Minimum(f.group).where(f.wanted);
            IntegerExpr n = Sum(f.n);
        }));
        assertThat(box.stored("Tags").type())
                .hasToString(
                        "DictType<StructType<{ tag: Nullable<StringType>; wanted: BooleanType; }>, "
                                + "StructType<{ wanted: BooleanType; least: IntegerType; leastWanted: Nullable<IntegerType>; n: IntegerType; }>>");
        assertThat(box.values("Tags").stream().<Object>map(entry -> ((List<?>) entry).get(0)))
                .containsExactlyElementsOf(Stream.of("", "fig", "Ähre", null)
                        .flatMap(tag -> Stream.of(false, true).map(wanted -> Arrays.asList(tag, wanted)))
                        .toList());
    }
}
