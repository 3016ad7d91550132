package dev.edk.internal.numeric;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Solves one group's regression from its exact moments, the predictors first and y last. It minimises RSS / 2n + alpha (ratio |b|₁ + (1 -
 * ratio) |b|² / 2). Its answers are numbers between commas, with "" for null, or null where there is no fit.
 */
public final class LeastSquares {
    /** The answer of a solver that did not converge. */
    public static final String NOT_CONVERGED = "!";

    /** A predictor counts as collinear when the others leave less than this share of its variance. */
    private static final BigDecimal TOLERANCE = new BigDecimal("1e-12");

    private static final MathContext DIGITS = Sweep.DIGITS;
    /** What is left of a sum that cancels, in that many digits. */
    private static final BigDecimal NOISE = new BigDecimal("1e-50");

    private final Moments moments;
    private final int k;
    private final BigDecimal l1;
    private final BigDecimal l2;

    public LeastSquares(Moments moments, double alpha, double l1Ratio) {
        this.moments = moments;
        k = moments.width() - 1;
        BigDecimal penalty = new BigDecimal(alpha).multiply(moments.total().pow(2));
        l1 = penalty.multiply(new BigDecimal(l1Ratio));
        l2 = penalty.subtract(l1);
    }

    private boolean penalized() {
        return l1.signum() > 0 || l2.signum() > 0;
    }

    private @Nullable String answer(Function<Sweep, List<Optional<BigDecimal>>> numbers, int count) {
        if (!penalized() && !IntStream.range(0, k).allMatch(moments::varies)) {
            return null;
        }
        Sweep sweep = new Sweep(
                k, (i, j) -> i.equals(j) && i < k ? moments.centred(i, j).add(l2) : moments.centred(i, j));
        boolean predictable = IntStream.range(0, k).allMatch(moments::finite);
        for (int i = 0; i < k && predictable && l1.signum() == 0; i++) {
            if (!penalized() && sweep.at(i, i).compareTo(TOLERANCE.multiply(moments.centred(i, i))) <= 0) {
                return null;
            }
            sweep.enter(i);
        }
        if (!predictable || !moments.finite(k)) {
            return String.join(",", Collections.nCopies(count, "NaN"));
        }
        Optional<Sweep> solved = l1.signum() == 0 ? Optional.of(sweep) : new Lasso(sweep, l1).solve();
        return solved.map(each -> numbers.apply(each).stream()
                        .map(number -> number.map(value -> Double.toString(value.doubleValue()))
                                .orElse(""))
                        .collect(Collectors.joining(",")))
                .orElse(NOT_CONVERGED);
    }

    private BigDecimal sum(IntFunction<BigDecimal> term) {
        return IntStream.range(0, k).mapToObj(term).reduce(BigDecimal.ZERO, BigDecimal::add);
    }

    /** The intercept, R squared, its adjusted form, the residual deviation, k coefficients and k standard errors. */
    public @Nullable String figures() {
        return answer(this::figures, 4 + 2 * k);
    }

    private List<Optional<BigDecimal>> figures(Sweep fit) {
        BigDecimal variation = moments.centred(k, k);
        BigDecimal residual = cancelled(
                variation.add(sum(i -> fit.coefficient(i)
                        .multiply(sum(j -> fit.coefficient(j).multiply(moments.centred(i, j)))
                                .subtract(moments.centred(i, k).multiply(BigDecimal.valueOf(2)))))),
                variation);
        BigDecimal size = moments.size();
        // The predictors use up the trace of the hat matrix.
        BigDecimal freedom = size.subtract(BigDecimal.ONE)
                .subtract(sum(
                        i -> fit.holds(i) ? BigDecimal.ONE.subtract(l2.multiply(fit.inverse(i, i))) : BigDecimal.ZERO));
        Optional<BigDecimal> noise = Optional.of(freedom)
                .filter(left -> left.compareTo(TOLERANCE) > 0)
                .map(left -> residual.divide(left, DIGITS));
        List<Optional<BigDecimal>> out = new ArrayList<>(List.of(
                Optional.of(cancelled(
                                moments.sum(k)
                                        .subtract(sum(i -> fit.coefficient(i).multiply(moments.sum(i)))),
                                moments.sum(k))
                        .divide(moments.total(), DIGITS)),
                explained(Optional.of(residual)),
                explained(noise.map(each -> each.multiply(size.subtract(BigDecimal.ONE)))),
                noise.map(each -> Statistics.root(
                        each.multiply(size).divide(moments.total().pow(2), DIGITS)))));
        IntStream.range(0, k).forEach(i -> out.add(Optional.of(fit.coefficient(i))));
        IntStream.range(0, k)
                .forEach(i -> out.add(noise.filter(each -> l1.signum() == 0)
                        .map(each -> Statistics.root(each.multiply(fit.inverse(i, i)
                                .subtract(l2.multiply(sum(j -> fit.inverse(i, j).pow(2)))))))));
        return out;
    }

    private Optional<BigDecimal> explained(Optional<BigDecimal> residual) {
        return residual.filter(
                        each -> moments.varies(k) && moments.centred(k, k).signum() > 0)
                .map(each -> BigDecimal.ONE.subtract(each.divide(moments.centred(k, k), DIGITS)));
    }

    /**
     * Each column's mean, as a float and the rest; k coefficients; one over the total weight; and for each predictor the factors, of itself and
     * of those before it, that make it orthogonal to them and of length one. Their squares add up to the leverage, which an L1 part leaves null.
     */
    public @Nullable String basis() {
        return answer(this::basis, 3 * k + 3 + k * (k + 1) / 2);
    }

    private List<Optional<BigDecimal>> basis(Sweep fit) {
        List<BigDecimal> out = new ArrayList<>();
        for (int i = 0; i <= k; i++) {
            BigDecimal mean = moments.sum(i).divide(moments.total(), DIGITS);
            out.addAll(List.of(mean, mean.subtract(new BigDecimal(mean.doubleValue()))));
        }
        IntStream.range(0, k).forEach(i -> out.add(fit.coefficient(i)));
        if (l1.signum() == 0) {
            out.add(BigDecimal.ONE.divide(moments.total(), DIGITS));
            Sweep steps = fit.restarted();
            for (int i = 0; i < k; i++) {
                BigDecimal factor = Statistics.root(moments.total().divide(steps.at(i, i), DIGITS));
                for (int earlier = 0; earlier < i; earlier++) {
                    out.add(steps.at(earlier, i).multiply(factor).negate());
                }
                out.add(factor);
                steps.enter(i);
            }
        }
        return Stream.concat(out.stream().map(Optional::of), Stream.generate(Optional::<BigDecimal>empty))
                .limit(3L * k + 3 + k * (k + 1) / 2)
                .toList();
    }

    private static BigDecimal cancelled(BigDecimal rest, BigDecimal whole) {
        return rest.abs().compareTo(NOISE.multiply(whole.abs())) <= 0 ? BigDecimal.ZERO : rest;
    }
}
