package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.dsl.*;
import dev.edk.dsl.ArrayExpr;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.FloatExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.internal.program.Count;
import dev.edk.tests.Sandboxed;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Derived columns, beside plain loops. */
@Tag("engine")
class AnalyticTest extends Sandboxed {
    @Schema
    record Point(long id, @Nullable String part, Long order, Double x) {}

    private static List<Double> xs(List<Point> points, int from, int until) {
        return points.subList(Math.max(0, from), Math.min(points.size(), until)).stream()
                .map(Point::x)
                .toList();
    }

    private static Double ewma(List<Double> xs, double weight) {
        return xs.get(xs.size() - 1) == null
                ? null
                : Reference.present(xs).stream()
                        .reduce((state, x) -> weight * x + (1 - weight) * state)
                        .orElseThrow();
    }

    @ParameterizedTest
    @ValueSource(ints = {120, 0})
    void agreesWithPlainLoops(int size) {
        Random random = new Random(9);
        List<Point> points = IntStream.range(0, size)
                .mapToObj(i -> new Point(
                        i,
                        maybe(random, pick(random, List.of("a", "b", "c"))),
                        maybe(random, (long) random.nextInt(15)),
                        maybe(random, random.nextInt(9) / 2.0)))
                .toList();
        box.deploy(from("Out", source("Points", PointFields.TYPE, points)).select(f -> {
            var history = PartitionBy(f.part).orderBy(f.order.descending());
            return new Row() {
                FloatExpr lag = Lag(f.x, 2).over(history);
                FloatExpr lead = Lead(f.x, 1).over(history);
                ArrayExpr<IntegerExpr> ranks =
                        Expressions.ArrayOf(RowNumber(), Rank(), DenseRank()).over(history);
                FloatExpr running = Sum(f.x).over(history.cumulative());
                IntegerExpr high = Count().where(f.x.greaterThan(2)).over(history.cumulative());
                IntegerExpr peak = FindMaximum(f.id, f.x).over(history.cumulative());
                FloatExpr moving = Mean(f.x).over(history.rows(2, 1));
                FloatExpr median = Median(f.x).over(history.rows(3, 1));
                FloatExpr mode = Mode(f.x).over(PartitionBy(f.part));
                FloatExpr smooth = Ewma(f.x, 0.3).over(history);
                FloatExpr share = Share(f.x).over(PartitionBy());
                FloatExpr largestStep = Maximum(Change(f.x).over(history)).over(PartitionBy(f.part));
            };
        }));
        List<Map<String, Object>> rows = box.records("Out");
        assertThat(rows).hasSize(size);
        for (Point point : points) {
            List<Point> part = points.stream()
                    .filter(other -> Objects.equals(other.part(), point.part()))
                    .sorted(Comparator.comparing(Point::order, Comparator.nullsLast(Comparator.reverseOrder())))
                    .toList();
            int i = part.indexOf(point);
            List<Long> orders = part.stream().map(Point::order).toList();
            List<Double> soFar = xs(part, 0, i + 1);
            List<Double> near = Reference.sorted(xs(part, i - 3, i + 2));
            Map<String, Object> expected = new LinkedHashMap<>();
            expected.put("lag", i < 2 ? null : part.get(i - 2).x());
            expected.put("lead", i + 1 == part.size() ? null : part.get(i + 1).x());
            expected.put(
                    "ranks",
                    List.of(
                            i + 1L,
                            orders.indexOf(point.order()) + 1L,
                            orders.stream().distinct().toList().indexOf(point.order()) + 1L));
            expected.put("running", Reference.sum(soFar, 0.0));
            expected.put(
                    "high", Reference.present(soFar).stream().filter(x -> x > 2).count());
            expected.put(
                    "peak",
                    part.stream()
                            .limit(i + 1L)
                            .filter(other -> other.x() != null)
                            .min(Comparator.comparing(Point::x).reversed().thenComparing(Point::id))
                            .map(Point::id)
                            .orElse(null));
            expected.put(
                    "moving",
                    Reference.mean(
                            xs(part, i - 2, i + 2),
                            Reference.present(xs(part, i - 2, i + 2)).size(),
                            0.0));
            expected.put("median", Reference.at(near, near.size() / 2));
            expected.put("mode", Reference.mode(xs(part, 0, size)));
            expected.put("smooth", ewma(soFar, 0.3));
            expected.put(
                    "share", point.x() == null ? null : point.x() / (Double) Reference.sum(xs(points, 0, size), 0.0));
            expected.put(
                    "largestStep",
                    IntStream.range(1, part.size())
                            .filter(j -> !xs(part, j - 1, j + 1).contains(null))
                            .mapToObj(j -> part.get(j).x() - part.get(j - 1).x())
                            .max(Double::compare)
                            .orElse(null));
            expected.forEach(
                    (name, value) -> assertClose(rows.get((int) point.id()).get(name), value, name + " of " + point));
        }
    }

    @Test
    void aLongAverageCrossesItsBlocksAndKeepsInfinity() {
        Random random = new Random(10);
        List<Point> points = IntStream.range(0, 1500)
                .mapToObj(i -> new Point(
                        i,
                        null,
                        null,
                        i == 1200 ? (Double) Double.POSITIVE_INFINITY : maybe(random, 1e6 * random.nextGaussian())))
                .toList();
        box.deploy(from("Out", source("Points", PointFields.TYPE, points)).select(f -> new Row() {
            FloatExpr fast = Ewma(f.x, 0.99).over(PartitionBy());
            FloatExpr slow = Ewma(f.x, 0.4).over(PartitionBy());
        }));
        List<Map<String, Object>> rows = box.records("Out");
        for (int i = 0; i < points.size(); i++) {
            assertClose(
                    new ArrayList<>(rows.get(i).values()),
                    Arrays.asList(ewma(xs(points, 0, i + 1), 0.99), ewma(xs(points, 0, i + 1), 0.4)),
                    "row " + i);
        }
    }

    @Test
    void theTopOfEachGroupAgreesWithASort() {
        Random random = new Random(11);
        List<Point> points = IntStream.range(0, 300)
                .mapToObj(i -> new Point(
                        i,
                        maybe(random, pick(random, List.of("", "Z", "a", "\uFFFD", "😀"))),
                        maybe(random, (long) random.nextInt(60)),
                        maybe(random, pick(random, List.of(-1.0, 0.0, 2.5, Double.POSITIVE_INFINITY, Double.NaN)))))
                .toList();
        var source = source("Points", PointFields.TYPE, points);
        box.deploy(
                from("Greatest", source).topBy(f -> f.order, f -> f.x.descending(), 3),
                from("First", source).topBy(f -> f.order, f -> f.part, 3));
        Map.<String, Comparator<Point>>of(
                        "Greatest", Comparator.comparing(Point::x, Comparator.nullsLast(Comparator.reverseOrder())),
                        "First", Comparator.comparing(Point::part, Reference::compare))
                .forEach((name, order) -> assertThat(box.records(name).stream().map(row -> row.get("id")))
                        .containsExactlyElementsOf(points.stream()
                                .filter(point -> points.stream()
                                        .filter(other -> Objects.equals(other.order(), point.order()))
                                        .sorted(order)
                                        .limit(3)
                                        .anyMatch(point::equals))
                                .map(Point::id)
                                .toList()));
    }
}
