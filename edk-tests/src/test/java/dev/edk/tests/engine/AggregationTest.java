package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static dev.edk.tests.engine.Cells.*;
import static dev.edk.tests.engine.Specs.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.dsl.BooleanExpr;
import dev.edk.dsl.Expr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.tests.Care;
import dev.edk.tests.Sandboxed;
import dev.edk.tests.engine.Cells.Cell;
import dev.edk.tests.engine.Specs.Spec;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** One table of edge cases, and seeded random groups, for every aggregation on every type that it takes. */
@Tag("engine")
class AggregationTest extends Sandboxed {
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
        box.deploy(care, Template.of(parts.values()));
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

    @Test
    void aModeAloneHasEveryGroup() {
        List<Cell> cells = cells();
        List<Spec> specs = List.of(new Spec(
                "Mode",
                f -> Mode(f.wanted),
                group -> Reference.mode(group.stream().map(Cell::wanted).toList())));
        var source = source("Cells", CellFields.TYPE, cells);
        box.deploy(
                from("Grouped", source)
                        .aggregate(
                                f -> f.group,
                                f -> row(specs, spec -> spec.expression().apply(f))),
                from("None", source)
                        .filter(f -> f.group.lessThan(0))
                        .aggregate(f -> row(specs, spec -> spec.expression().apply(f))));
        check("Grouped", specs, groups(cells));
        check("None", specs, List.of(List.of()));
    }
}
