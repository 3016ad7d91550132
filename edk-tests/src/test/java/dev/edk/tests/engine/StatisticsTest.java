package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.dsl.Analytics.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.edk.deploy.Action;
import dev.edk.dsl.*;
import dev.edk.tests.AlwaysMerging;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every statistic is within 1e-9 of exact arithmetic, at any offset and scale whose answer fits a Float. */
@Tag("engine")
class StatisticsTest extends Sandboxed {
    @Schema
    record Sample(
            long group,
            double x,
            double y,
            long n,
            @Decimal(precision = 38, scale = 4) BigDecimal d) {}

    /** Offset, scale. Each is a group. */
    private static final double[][] PLACES = {
        {0, 1},
        {1e6, 1},
        {1.7e12, 1},
        {-1e15, 50},
        {1e150, 1e140},
        {0, 1e300},
        {1.5e308, 1e300},
        {0, 1e-200},
        {1e-290, 1e-300}
    };

    private static final List<Long> WHOLE_OFFSETS = List.of(0L, 1_700_000_000_000L, 1L << 62, Long.MIN_VALUE);

    private static List<Sample> points(int places, int each) {
        Random random = new Random(5);
        List<Sample> points = new ArrayList<>();
        for (int i = 0; i < places * each; i++) {
            int group = i % places;
            double draw = -Math.log(random.nextDouble());
            double offset = PLACES[group][0];
            long n = WHOLE_OFFSETS.get(group % 4) + (long) (draw * 20);
            points.add(new Sample(
                    group,
                    offset + draw * PLACES[group][1],
                    Math.abs(offset) / 2 + (2 * draw + random.nextDouble()) * PLACES[group][1] / 4,
                    n,
                    new BigDecimal(WHOLE_OFFSETS.get(group % 4))
                            .movePointRight(12)
                            .add(BigDecimal.valueOf((long) (draw * 300), 4))));
        }
        return points;
    }

    private record Column(
            String name, Function<SampleFields, NumberExpr<?, ?>> field, Function<Sample, BigDecimal> value) {
        ExactStatistics of(List<Sample> points) {
            return new ExactStatistics(
                    points.stream().map(value).toList(),
                    points.stream().map(point -> new BigDecimal(point.y())).toList());
        }
    }

    private static final List<Column> COLUMNS = List.of(
            new Column("x", f -> f.x, point -> new BigDecimal(point.x())),
            new Column("n", f -> f.n, point -> BigDecimal.valueOf(point.n())),
            new Column("d", f -> f.d, Sample::d));

    private static Map<String, Expr<?>> spreads(NumberExpr<?, ?> x, FloatExpr y) {
        return new LinkedHashMap<>(Map.of(
                "StdDev",
                StdDev(x),
                "Variance",
                Variance(x),
                "PopulationStdDev",
                PopulationStdDev(x),
                "PopulationVariance",
                PopulationVariance(x),
                "Covariance",
                Covariance(x, y),
                "PopulationCovariance",
                PopulationCovariance(x, y),
                "Correlation",
                Correlation(x, y),
                "MeanAboveMinimum",
                MeanAboveMinimum(x)));
    }

    private static Row all(NumberExpr<?, ?> x, FloatExpr y) {
        Map<String, Expr<?>> all = spreads(x, y);
        Regression fit = LinearRegression(y, x);
        all.putAll(Map.of(
                "Skewness",
                Skewness(x),
                "Kurtosis",
                Kurtosis(x),
                "slope",
                fit.coefficients.get(0),
                "intercept",
                fit.intercept,
                "error",
                fit.standardErrors.get(0),
                "rSquared",
                fit.rSquared,
                "Mean",
                Mean(x.toFloat()),
                "WeightedMean",
                WeightedMean(x, y)));
        return Row.of(all);
    }

    private static void assertExact(Object actual, BigDecimal exact, String where) {
        if (exact == null) {
            assertThat(actual).as(where).isNull();
            return;
        }
        double expected = exact.doubleValue();
        if (Double.isFinite(expected) && (exact.signum() == 0 || Math.abs(expected) >= Double.MIN_NORMAL)) {
            assertThat((Double) actual).as(where).isCloseTo(expected, within(1e-9 * Math.abs(expected)));
        }
    }

    private void assertGroups(String pipeline, Column column, List<Sample> points) {
        List<Map<String, Object>> rows = box.records(pipeline);
        assertThat(rows)
                .hasSize((int) points.stream().map(Sample::group).distinct().count());
        for (int group = 0; group < rows.size(); group++) {
            long own = group;
            Map<String, BigDecimal> expected = column.of(points.stream()
                            .filter(point -> point.group() == own)
                            .toList())
                    .all();
            rows.get(group)
                    .forEach((name, value) ->
                            assertExact(value, expected.get(name), name + " of " + column.name() + " in group " + own));
        }
    }

    @Test
    void inGroups() {
        List<Sample> points = points(PLACES.length, 120);
        var source = source("Points", SampleFields.TYPE, points);
        box.deployHard(COLUMNS.stream()
                .map(column -> from(column.name(), source)
                        .aggregate(f -> f.group, f -> all(column.field().apply(f), f.y)))
                .toArray(TemplatePart[]::new));
        COLUMNS.forEach(column -> assertGroups(column.name(), column, points));
        assertThat(box.figures("x", "retry")).containsOnly("exact arithmetic");
    }

    @Test
    void theFastFormHoldsWhereItDoesNotGiveUp() {
        Random random = new Random(8);
        // Up to the edge of what it accepts, on rising values, which are its worst.
        List<Sample> points = IntStream.range(0, 2000)
                .mapToObj(i ->
                        new Sample(i % 4, 0.1 * i + 40_000.0 * (i % 4), i + random.nextDouble(), 0, BigDecimal.ZERO))
                .toList();
        box.deploy(from("x", source("Points", SampleFields.TYPE, points))
                .aggregate(f -> f.group, f -> Row.of(spreads(f.x, f.y))));
        assertGroups("x", COLUMNS.get(0), points);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 9})
    @AlwaysMerging
    void mergedFromFiles(int places) {
        List<Sample> points = points(places, 60);
        var folder = new SourceBuilder("Points")
                .files(SampleFields.TYPE, "in", "*.csv")
                .outputStream();
        for (int file = 0; file < 3; file++) {
            int size = points.size() / 3;
            box.write(
                    "in/" + file + ".csv",
                    points.subList(file * size, (file + 1) * size).stream()
                            .map(point -> point.group() + "," + point.x() + "," + point.y() + "," + point.n() + ","
                                    + point.d().toPlainString() + "\n")
                            .collect(Collectors.joining("", "group,x,y,n,d\n", "")));
            if (file > 0) {
                assertThat(box.deployHard(from("x", folder).aggregate(f -> f.group, f -> all(f.x, f.y)))
                                .action("Pipeline.x"))
                        .isEqualTo(file == 1 ? Action.BUILT : Action.MERGED);
            }
        }

        assertGroups("x", COLUMNS.get(0), points);
    }

    @ParameterizedTest
    @CsvSource({"2147483647, 0, 0", "4, 2, 0", "3, 0, 1"})
    void inFrames(int before, int after, int columnIndex) {
        Column column = COLUMNS.get(columnIndex);
        List<Sample> points = new ArrayList<>(points(PLACES.length, 16));
        // An outlier must cost the frames without it nothing.
        points.add(5, new Sample(0, -1e30, 1e25, 1L << 61, BigDecimal.ZERO));
        box.deployHard(from("Frames", source("Points", SampleFields.TYPE, points))
                .select(f -> Row.of(spreads(column.field().apply(f), f.y))
                        .where(f.n.remainder(5).notEqualTo(0))
                        .over(PartitionBy(f.group).rows(before, after))));
        List<Map<String, Object>> rows = box.records("Frames");
        for (int i = 0; i < points.size(); i++) {
            Sample point = points.get(i);
            List<Sample> partition = points.stream()
                    .filter(other -> other.group() == point.group())
                    .toList();
            int place = partition.indexOf(point);
            List<Sample> frame =
                    partition
                            .subList(Math.max(0, place - before), Math.min(partition.size(), place + after + 1))
                            .stream()
                            .filter(other -> other.n() % 5 != 0)
                            .toList();
            Map<String, BigDecimal> expected =
                    frame.isEmpty() ? Map.of() : column.of(frame).spreads();
            rows.get(i).forEach((name, value) -> {
                // A covariance that cancels is exact relative to the deviations, and not to itself.
                if (!name.contains("Co")
                        || (expected.containsKey("Correlation")
                                && Math.abs(expected.get("Correlation").doubleValue()) > 1e-4)) {
                    assertExact(value, expected.get(name), name + " at " + point);
                }
            });
        }
    }

    @Test
    void scoresAndSparseMoments() {
        List<Sample> points = points(4, 30);
        var source = source("Points", SampleFields.TYPE, points);
        box.deployHard(
                from("Scores", source)
                        .select(f -> Row.of(Map.of("x", ZScore(f.x), "n", ZScore(f.n), "d", ZScore(f.d)))
                                .over(PartitionBy(f.group))),
                from("Sparse", source).aggregate(f -> f.group, f -> {
                    var dict = Expressions.ArrayOf(Expressions.Const(0), Expressions.Const(1))
                            .toDict(key -> key, key -> Expressions.IfElse(key.equalTo(0), f.x, f.y));
                    return Row.of(Map.of(
                            "Variance",
                            SparseDictVariance(dict).get(0),
                            "Covariance",
                            SparseDictCovariance(dict).get(0).get(1)));
                }));
        assertGroups("Sparse", COLUMNS.get(0), points);
        List<Map<String, Object>> rows = box.records("Scores");
        for (Column column : COLUMNS) {
            for (int group = 0; group < 4; group++) {
                long own = group;
                List<BigDecimal> scores = column.of(points.stream()
                                .filter(point -> point.group() == own)
                                .toList())
                        .scores();
                for (int i = 0; i < scores.size(); i++) {
                    assertThat((Double) rows.get(4 * i + group).get(column.name()))
                            .isCloseTo(scores.get(i).doubleValue(), within(1e-9));
                }
            }
        }
    }

    @Test
    void aGeometricMeanOfZeroAndOfANegative() {
        box.deployHard(from(
                        "Out",
                        source(
                                "Samples",
                                SampleFields.TYPE,
                                Stream.of(4, 0, -1, 9)
                                        .map(n -> new Sample(0, 0, 0, n, BigDecimal.ZERO))
                                        .toList()))
                .aggregate(f -> Expressions.ArrayOf(
                        GeometricMean(f.n).where(f.n.greaterThan(0)),
                        GeometricMean(f.n).where(f.n.greaterThan(-1)),
                        GeometricMean(f.n))));
        assertClose(box.values("Out"), List.of(List.of(6.0, 0.0, Double.NaN)), "means");
    }

    @Test
    void aPercentChangeOfLargeIntegers() {
        long large = 1L << 60;
        box.deploy(from(
                        "Out",
                        source(
                                "Points",
                                SampleFields.TYPE,
                                Stream.of(large, large + 1)
                                        .map(n -> new Sample(0, 0, 0, n, BigDecimal.ZERO))
                                        .toList()))
                .select(f -> Row.of(Map.of("change", PercentChange(f.n).over(PartitionBy())))));
        assertThat(box.records("Out").get(1)).containsEntry("change", 100.0 / large);
    }

    @Test
    void aWeightedAverageOfAnySize() {
        List<Double> constants = List.of(1e250, -Double.MAX_VALUE, 1e-300);
        List<Sample> points = new ArrayList<>();
        constants.forEach(x -> IntStream.range(0, 400)
                .forEach(i -> points.add(new Sample(constants.indexOf(x), x, 0, 0, BigDecimal.ZERO))));
        IntStream.range(0, 1500).forEach(i -> points.add(new Sample(3, i == 0 ? 1e300 : 1e-30, 0, 0, BigDecimal.ZERO)));
        box.deployHard(from("Out", source("Points", SampleFields.TYPE, points))
                .select(f -> Row.of(Map.of("average", Ewma(f.x, 0.5).over(PartitionBy(f.group))))));
        List<Map<String, Object>> rows = box.records("Out");
        BigDecimal average = null;
        for (int i = 0; i < points.size(); i++) {
            BigDecimal x = new BigDecimal(points.get(i).x());
            average = i % 400 == 0 && i <= 1200
                    ? x
                    : average.add(x).divide(BigDecimal.valueOf(2), MathContext.DECIMAL128);
            assertExact(rows.get(i).get("average"), average, "row " + i);
        }
        assertThat(rows.subList(0, 400)).containsOnly(Map.of("average", 1e250));
    }
}
