package dev.edk.tests.engine;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Statistics by their textbook formulas, in arithmetic of 1,500 digits. It shares no code with the product. */
record ExactStatistics(List<BigDecimal> xs, List<BigDecimal> ys) {
    private static final MathContext LONG = new MathContext(1500);
    private static final MathContext SHORT = new MathContext(40);

    private BigDecimal n(int less) {
        return BigDecimal.valueOf(xs.size() - less);
    }

    private static BigDecimal sum(Stream<BigDecimal> values) {
        return values.reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    /** Each value's distance from the mean, times the count, which is exact. */
    private List<BigDecimal> deviations(List<BigDecimal> values) {
        BigDecimal total = sum(values.stream());
        return values.stream()
                .map(value -> value.multiply(n(0)).subtract(total))
                .toList();
    }

    private BigDecimal products(List<BigDecimal> a, List<BigDecimal> b) {
        List<BigDecimal> da = deviations(a);
        List<BigDecimal> db = deviations(b);
        return sum(IntStream.range(0, da.size()).mapToObj(i -> da.get(i).multiply(db.get(i))))
                .divide(n(0).pow(2), LONG);
    }

    private static BigDecimal root(BigDecimal square) {
        return square.round(SHORT).sqrt(SHORT);
    }

    /** By name, those that so many values define. */
    Map<String, BigDecimal> spreads() {
        Map<String, BigDecimal> all = new HashMap<>();
        BigDecimal xx = products(xs, xs);
        BigDecimal xy = products(xs, ys);
        BigDecimal yy = products(ys, ys);
        all.put("PopulationStdDev", root(xx.divide(n(0), SHORT)));
        all.put("PopulationVariance", xx.divide(n(0), SHORT));
        all.put("PopulationCovariance", xy.divide(n(0), SHORT));
        all.put(
                "MeanAboveMinimum",
                sum(xs.stream()).subtract(Collections.min(xs).multiply(n(0))).divide(n(0), SHORT));
        if (xs.size() > 1) {
            all.put("StdDev", root(xx.divide(n(1), SHORT)));
            all.put("Variance", xx.divide(n(1), SHORT));
            all.put("Covariance", xy.divide(n(1), SHORT));
        }
        if (xx.signum() > 0 && yy.signum() > 0) {
            all.put("Correlation", xy.divide(root(xx.multiply(yy)), SHORT));
        }
        return all;
    }

    /** Of at least four values that differ. The regression is of y on x, and y is the weight. */
    Map<String, BigDecimal> all() {
        Map<String, BigDecimal> all = spreads();
        BigDecimal xx = products(xs, xs);
        BigDecimal yy = products(ys, ys);
        BigDecimal slope = products(xs, ys).divide(xx, LONG);
        BigDecimal residual = yy.subtract(slope.pow(2).multiply(xx), LONG);
        all.put("slope", slope);
        all.put(
                "intercept",
                sum(ys.stream()).subtract(slope.multiply(sum(xs.stream()))).divide(n(0), SHORT));
        all.put("error", root(residual.divide(xx.multiply(n(2)), SHORT)));
        all.put("rSquared", BigDecimal.ONE.subtract(residual.divide(yy, SHORT)));
        all.put("Mean", sum(xs.stream()).divide(n(0), SHORT));
        all.put(
                "WeightedMean",
                sum(IntStream.range(0, xs.size()).mapToObj(i -> xs.get(i).multiply(ys.get(i))))
                        .divide(sum(ys.stream()), SHORT));
        IntFunction<BigDecimal> scores = power -> sum(scores().stream().map(score -> score.pow(power, SHORT)));
        all.put("Skewness", scores.apply(3).multiply(n(0)).divide(n(1).multiply(n(2)), SHORT));
        all.put(
                "Kurtosis",
                scores.apply(4)
                        .multiply(n(0))
                        .multiply(n(-1))
                        .divide(n(1), SHORT)
                        .subtract(n(1).pow(2).multiply(BigDecimal.valueOf(3)))
                        .divide(n(2).multiply(n(3)), SHORT));
        return all;
    }

    List<BigDecimal> scores() {
        BigDecimal deviation = root(products(xs, xs).divide(n(1), SHORT)).multiply(n(0));
        return deviations(xs).stream()
                .map(each -> each.divide(deviation, SHORT))
                .toList();
    }
}
