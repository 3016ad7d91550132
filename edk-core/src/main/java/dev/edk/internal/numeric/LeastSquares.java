package dev.edk.internal.numeric;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Solves one group's regression from its exact moments, the predictors first and y last. */
final class LeastSquares {
    /** A predictor counts as collinear when the others leave less than this share of its variance. */
    private static final BigDecimal TOLERANCE = new BigDecimal("1e-12");

    private static final MathContext DIGITS = new MathContext(70);

    /** What is left of a sum that cancels, in that many digits. */
    private static final BigDecimal NOISE = new BigDecimal("1e-50");

    private LeastSquares() {}

    /** Gives the intercept, R squared, k coefficients and k standard errors, separated by commas and with "" for null. */
    static @Nullable String solve(Moments moments) {
        int k = moments.width() - 1;
        long rows = moments.count();
        if (rows <= k || !IntStream.range(0, k).allMatch(moments::varies)) {
            return null;
        }
        BigDecimal[][] a = IntStream.rangeClosed(0, k)
                .mapToObj(i -> IntStream.rangeClosed(0, k)
                        .mapToObj(j -> moments.centred(i, j))
                        .toArray(BigDecimal[]::new))
                .toArray(BigDecimal[][]::new);
        boolean predictable = IntStream.range(0, k).allMatch(moments::finite);
        for (int pivot = 0; pivot < k && predictable; pivot++) {
            if (a[pivot][pivot].compareTo(TOLERANCE.multiply(moments.centred(pivot, pivot))) <= 0) {
                return null;
            }
            sweep(a, pivot);
        }
        boolean finite = predictable && moments.finite(k);
        Function<Supplier<BigDecimal>, String> text =
                figure -> Double.toString(finite ? figure.get().doubleValue() : Double.NaN);
        BigDecimal residual = cancelled(a[k][k], moments.centred(k, k));
        List<String> out = new ArrayList<>();
        out.add(text.apply(() -> cancelled(
                        IntStream.range(0, k)
                                .mapToObj(i -> a[i][k].multiply(moments.sum(i)))
                                .reduce(moments.sum(k), BigDecimal::subtract),
                        moments.sum(k))
                .divide(BigDecimal.valueOf(rows), DIGITS)));
        out.add(
                moments.varies(k)
                        ? text.apply(() -> BigDecimal.ONE.subtract(residual.divide(moments.centred(k, k), DIGITS)))
                        : "");
        IntStream.range(0, k).forEach(i -> out.add(text.apply(() -> a[i][k])));
        IntStream.range(0, k)
                .forEach(i -> out.add(
                        rows > k + 1
                                ? text.apply(() -> Statistics.root(a[i][i].negate()
                                        .multiply(residual)
                                        .divide(BigDecimal.valueOf(rows - k - 1), DIGITS)))
                                : ""));
        return String.join(",", out);
    }

    private static BigDecimal cancelled(BigDecimal rest, BigDecimal whole) {
        return rest.abs().compareTo(NOISE.multiply(whole.abs())) <= 0 ? BigDecimal.ZERO : rest;
    }

    /** The symmetric sweep: after all predictors it leaves the negated inverse, the coefficients and the residual sum. */
    private static void sweep(BigDecimal[][] a, int pivot) {
        BigDecimal d = a[pivot][pivot];
        for (int i = 0; i < a.length; i++) {
            for (int j = 0; j < a.length; j++) {
                if (i != pivot && j != pivot) {
                    a[i][j] = a[i][j].subtract(a[i][pivot].multiply(a[pivot][j]).divide(d, DIGITS), DIGITS);
                }
            }
        }
        for (int i = 0; i < a.length; i++) {
            a[i][pivot] = a[i][pivot].divide(d, DIGITS);
            a[pivot][i] = a[i][pivot];
        }
        a[pivot][pivot] = BigDecimal.ONE.negate().divide(d, DIGITS);
    }
}
