package dev.edk.tests.engine;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.*;
import dev.edk.dsl.Decimal;
import dev.edk.dsl.DecimalExpr;
import dev.edk.dsl.Expr;
import dev.edk.dsl.FloatExpr;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.Template;
import dev.edk.tests.Care;
import dev.edk.tests.Sandboxed;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Arithmetic, beside BigDecimal. */
@Tag("engine")
class NumberTest extends Sandboxed {
    private static final List<RoundingMode> MODES = Arrays.stream(RoundingMode.values())
            .filter(mode -> mode != RoundingMode.UNNECESSARY)
            .toList();

    @Schema
    record Pair(
            @Decimal(precision = 18, scale = 4) BigDecimal a,
            @Decimal(precision = 9, scale = 2) BigDecimal b,
            double x) {}

    @Schema
    record Wide(
            String group,
            @Decimal(precision = 38, scale = 2) BigDecimal d,
            long n) {}

    @Schema
    record Reading(long group, double x) {}

    @ParameterizedTest
    @EnumSource(Care.class)
    void decimalsAreExactInEveryRoundingMode(Care care) {
        Random random = new Random(3);
        List<Pair> pairs = new ArrayList<>(List.of(
                new Pair(new BigDecimal("99999999999999.9999"), new BigDecimal("-9999999.99"), 2.675),
                new Pair(new BigDecimal("-0.0050"), new BigDecimal("0.01"), 1e15 + 0.125)));
        for (int i = 0; i < 300; i++) {
            pairs.add(new Pair(
                    BigDecimal.valueOf(
                            i % 2 == 0
                                    ? 25L * (random.nextInt(400) - 200)
                                    : random.nextLong() % 1_000_000_000_000_000_000L,
                            4),
                    BigDecimal.valueOf(pick(random, List.of(-200, 200, 8, 300, 1 + random.nextInt(99_999))), 2),
                    i % 2 == 0
                            ? (random.nextInt(20_000) - 10_000) / 1000.0
                            : random.nextGaussian() * Math.pow(10, random.nextInt(12) - 4)));
        }
        box.deploy(
                care,
                Template.of(from("Out", source("Pairs", PairFields.TYPE, pairs)).select(f -> {
                    Map<String, Expr<?>> columns = new LinkedHashMap<>(Map.of(
                            "plus",
                            f.a.plus(f.b),
                            "minus",
                            f.b.minus(f.a),
                            "times",
                            f.a.times(f.b),
                            "float",
                            f.a.toFloat(),
                            "less",
                            f.a.lessThan(f.b),
                            "text",
                            f.x.toText()));
                    MODES.forEach(mode -> columns.putAll(Map.of(
                            "round" + mode,
                            f.a.round(2, mode),
                            "divide" + mode,
                            f.a.dividedBy(f.b, 3, mode),
                            "whole" + mode,
                            f.a.toInteger(mode),
                            "floatRound" + mode,
                            f.x.round(2, mode),
                            "decimal" + mode,
                            f.x.toDecimal(30, 2, mode))));
                    return Row.of(columns);
                })));
        List<Map<String, Object>> rows = box.records("Out");
        for (int i = 0; i < pairs.size(); i++) {
            Pair p = pairs.get(i);
            assertThat(rows.get(i))
                    .as("%s", p)
                    .containsEntry("plus", p.a().add(p.b()))
                    .containsEntry("minus", p.b().subtract(p.a()))
                    .containsEntry("times", p.a().multiply(p.b()))
                    .containsEntry("float", Double.parseDouble(p.a().toString()))
                    .containsEntry("less", p.a().compareTo(p.b()) < 0);
            BigDecimal printed = new BigDecimal((String) rows.get(i).get("text"));
            assertThat(Double.parseDouble(printed.toString())).isEqualTo(p.x());
            for (RoundingMode mode : MODES) {
                assertThat(rows.get(i))
                        .as("%s %s", p, mode)
                        .containsEntry("round" + mode, p.a().setScale(2, mode))
                        .containsEntry("divide" + mode, p.a().divide(p.b(), 3, mode))
                        .containsEntry("whole" + mode, p.a().setScale(0, mode).longValueExact())
                        .containsEntry("decimal" + mode, printed.setScale(2, mode))
                        .containsEntry(
                                "floatRound" + mode,
                                Double.parseDouble(printed.setScale(2, mode).toString()));
            }
        }
    }

    @Test
    void onlyTheFinalTotalCanOverflow() {
        BigDecimal most = new BigDecimal("9".repeat(36) + ".99");
        var rows = source(
                "Rows",
                WideFields.TYPE,
                List.of(
                        new Wide("a", most, Long.MAX_VALUE),
                        new Wide("a", most, Long.MAX_VALUE),
                        new Wide("a", most.negate(), Long.MIN_VALUE),
                        new Wide("a", new BigDecimal("-0.99"), -6)));
        box.deployHard(from("Total", rows).aggregate(f -> new Row() {
            DecimalExpr d = Sum(f.d);
            IntegerExpr n = Sum(f.n);
        }));
        assertThat(box.rows("Total")).containsExactly("9".repeat(36) + ".00," + (Long.MAX_VALUE - 7));
        for (Function<WideFields, Expr<?>> sum : List.<Function<WideFields, Expr<?>>>of(f -> Sum(f.d), f -> Sum(f.n))) {
            Diagnostic problem = box.failure(from("Total", rows)
                    .filter(f -> f.n.greaterThan(0))
                    .aggregate(f -> f.group, f -> Row.of(Map.of("total", sum.apply(f)))));
            assertThat(problem.code()).isEqualTo(Code.OVERFLOW);
            assertThat(problem.message()).contains("Pipeline.Total", "The row's key is \"a\"");
        }
    }

    @Test
    void decimalsTooWideToShareATypeStillCompare() {
        var rows = source(
                "Rows",
                WideFields.TYPE,
                List.of(new Wide("a", new BigDecimal("9".repeat(36)), 0), new Wide("b", new BigDecimal("0.12"), 0)));
        box.deployHard(from("Big", rows)
                .filter(f -> f.d.greaterThan(new BigDecimal("0.1234567")))
                .select(f -> Row.of(f.group)));
        assertThat(box.rows("Big")).containsExactly("a");
    }

    @Test
    void floatsPrintTheSameEverywhere() {
        List<Double> xs = List.of(
                1e21,
                Double.parseDouble("1e23"),
                2e-3,
                1e-5,
                1e15,
                1e16,
                123456.789,
                -0.0,
                Double.MIN_VALUE,
                Double.NaN,
                Double.NEGATIVE_INFINITY);
        box.deploy(from(
                        "Text",
                        source(
                                "Readings",
                                ReadingFields.TYPE,
                                xs.stream().map(x -> new Reading(0, x)).toList()))
                .select(f -> Row.of(Map.of("text", f.x.toText()))));
        assertThat(box.rows("Text"))
                .containsExactly(
                        "1e+21",
                        "1e+23",
                        "0.002",
                        "1e-05",
                        "1000000000000000.0",
                        "1e+16",
                        "123456.789",
                        "0.0",
                        "5e-324",
                        "NaN",
                        "-Infinity");
    }

    @Test
    void aRegressionRecoversAnExactPlaneAndRefusesCollinearPredictors() {
        var points = from(
                        "Points",
                        source(
                                "Readings",
                                ReadingFields.TYPE,
                                IntStream.range(0, 20)
                                        .mapToObj(i -> new Reading(i, i * i % 7))
                                        .toList()))
                .select(f -> new ReadingFields(f) {
                    FloatExpr y = f.x.times(3).minus(f.group.times(2)).plus(5);
                })
                .outputStream();
        // y = x + (1, -2, 1) on x = 0, 1, 2 leaves a residual sum of 6 with one degree of freedom, over a spread of 2.
        var three =
                source("Three", ReadingFields.TYPE, List.of(new Reading(0, 1), new Reading(1, -1), new Reading(2, 3)));
        box.deploy(
                from("Plane", points).aggregate(f -> {
                    var fit = LinearRegression(f.y, f.x, f.group);
                    return Row.of(fit.intercept, fit.coefficients, fit.rSquared);
                }),
                from("Collinear", points)
                        .aggregate(
                                f -> LinearRegression(f.y, f.x, f.x.times(0.1).plus(1))),
                from("Errors", three).aggregate(f -> LinearRegression(f.x, f.group).standardErrors));
        assertClose(box.values("Plane").get(0), List.of(5.0, List.of(3.0, -2.0), 1.0), "plane");
        assertClose(box.values("Errors").get(0), List.of(Math.sqrt(3)), "errors");
        assertThat(box.get("Collinear"))
                .isEqualTo(
                        "{intercept:null,coefficients:null,standardErrors:null,rSquared:null,n:20,adjustedRSquared:null,residualStdDev:null}");
    }

    @Schema
    record TokenTrade(
            @Decimal(precision = 38, scale = 18) BigDecimal amount,
            @Decimal(precision = 38, scale = 18) BigDecimal price) {}

    @Test
    void aProductOfLongDecimalsIsRoundedAsItIsMade() {
        Random random = new Random(8);
        List<TokenTrade> trades = Stream.generate(() -> new TokenTrade(
                        new BigDecimal(new BigInteger(85, random), 18),
                        new BigDecimal(new BigInteger(80, random), 18).negate()))
                .limit(20)
                .toList();
        var rows = source("Trades", TokenTradeFields.TYPE, trades);
        box.deploy(from("P", rows)
                .select(f -> Row.of(
                        f.amount.times(f.price).round(2, RoundingMode.HALF_EVEN),
                        f.amount.times(f.price, 18, RoundingMode.FLOOR))));
        assertThat(box.rows("P"))
                .isEqualTo(trades.stream()
                        .map(trade -> trade.amount().multiply(trade.price()))
                        .map(exact -> exact.setScale(2, RoundingMode.HALF_EVEN) + ","
                                + exact.setScale(18, RoundingMode.FLOOR))
                        .toList());
        assertThat(box.failure(from("P", rows).select(f -> Row.of(f.amount.times(f.price))))
                        .help())
                .contains("a.times(b, 2, ");
    }
}
