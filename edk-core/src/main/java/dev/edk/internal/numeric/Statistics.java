package dev.edk.internal.numeric;

import dev.edk.internal.function.summary.Aggregation;
import java.math.BigDecimal;
import java.math.MathContext;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Finishes statistics from exact {@link Moments}, as the text of a float, or null. */
public final class Statistics {
    private static final MathContext DIGITS = MathContext.DECIMAL128;
    private static final String NAN = Double.toString(Double.NaN);

    private Statistics() {}

    public static @Nullable String of(Aggregation function, Moments moments) {

        int last = moments.width() - 1;

        boolean needsSpread = Set.of(Aggregation.CORRELATION, Aggregation.SKEWNESS, Aggregation.KURTOSIS)
                .contains(function);
        if (!moments.exceeds(function.fewestValues() - 1)
                || (needsSpread && !(moments.varies(0) && moments.varies(last)))) {
            return null;
        }
        if (!moments.finite(0) || !moments.finite(last)) {
            return NAN;
        }
        BigDecimal count = moments.total();
        BigDecimal size = moments.size();
        IntFunction<BigDecimal> sizePlus = more -> size.add(BigDecimal.valueOf(more));
        BigDecimal products = moments.centred(0, last);
        Supplier<BigDecimal> sample =
                () -> products.multiply(size).divide(count.pow(2).multiply(sizePlus.apply(-1)), DIGITS);
        Supplier<BigDecimal> population = () -> products.divide(count.pow(2), DIGITS);
        BigDecimal result =
                switch (function) {
                    case MEAN_ABOVE_MINIMUM ->
                        moments.sum(0).subtract(count.multiply(moments.least())).divide(count, DIGITS);
                    case VARIANCE, COVARIANCE -> sample.get();
                    case STD_DEV -> root(sample.get());
                    case POPULATION_VARIANCE, POPULATION_COVARIANCE -> population.get();
                    case POPULATION_STD_DEV -> root(population.get());
                    case CORRELATION ->
                        products.divide(root(moments.centred(0, 0).multiply(moments.centred(last, last))), DIGITS);
                    case SKEWNESS ->
                        moments.centredPower(3)
                                .divide(root(products.pow(3)).multiply(count), DIGITS)
                                .multiply(root(size.multiply(sizePlus.apply(-1))))
                                .divide(sizePlus.apply(-2), DIGITS);
                    case KURTOSIS ->
                        moments.centredPower(4)
                                .divide(products.pow(2).multiply(count), DIGITS)
                                .subtract(BigDecimal.valueOf(3))
                                .multiply(sizePlus.apply(1))
                                .add(BigDecimal.valueOf(6))
                                .multiply(sizePlus.apply(-1))
                                .divide(sizePlus.apply(-2).multiply(sizePlus.apply(-3)), DIGITS);
                    default -> throw new IllegalArgumentException(function.name());
                };
        return Double.toString(result.doubleValue());
    }

    /** Of two keys over some dicts, each key's missing entries being zero. {@code both} is of the dicts that have the two. */
    public static @Nullable String sparseCovariance(long dicts, Moments a, Moments b, Moments both) {
        if (dicts < 2 || !a.finite(0) || !b.finite(0)) {
            return dicts < 2 ? null : NAN;
        }
        BigDecimal count = BigDecimal.valueOf(dicts);
        return Double.toString(both.product(0, 1)
                .multiply(count)
                .subtract(a.sum(0).multiply(b.sum(0)))
                .divide(count.multiply(BigDecimal.valueOf(dicts - 1)), DIGITS)
                .doubleValue());
    }

    /** One of Newton's steps from a float's root, which is many times quicker than BigDecimal's own. */
    static BigDecimal root(BigDecimal square) {
        if (square.signum() <= 0) {
            return BigDecimal.ZERO;
        }
        int half = (square.precision() - square.scale()) / 2;
        BigDecimal near = square.round(DIGITS).scaleByPowerOfTen(-2 * half);
        BigDecimal guess = BigDecimal.valueOf(Math.sqrt(near.doubleValue()));
        return guess.add(near.divide(guess, DIGITS))
                .multiply(new BigDecimal("0.5"))
                .scaleByPowerOfTen(half);
    }
}
