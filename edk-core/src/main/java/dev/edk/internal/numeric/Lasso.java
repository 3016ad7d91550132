package dev.edk.internal.numeric;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/**
 * Finds which coefficients an L1 penalty leaves, and their signs. It adds the predictor that most breaks the optimum's conditions, and drops
 * any whose sign would turn. Each round is solved exactly, so correlated predictors do not slow it.
 */
final class Lasso {
    /** Added to the diagonal, so that a collinear predictor can enter and push out another. */
    private static final BigDecimal NUDGE = new BigDecimal("1e-35");
    /** By what share a slope must pass the penalty. */
    private static final BigDecimal MARGIN = new BigDecimal("1e-25");

    private final Sweep equations;
    private final BigDecimal penalty;
    private final int k;
    private final int[] signs;
    private final BigDecimal[] coefficients;

    /** No predictor has entered the equations yet. */
    Lasso(Sweep equations, BigDecimal penalty) {
        this.equations = equations;
        this.penalty = penalty;
        k = equations.predictors();
        signs = new int[k];
        coefficients = Collections.nCopies(k, BigDecimal.ZERO).toArray(BigDecimal[]::new);
    }

    /** Empty if it does not converge. */
    Optional<Sweep> solve() {
        for (int round = 0; round < 100 * k; round++) {
            Sweep fit = fitted();
            if (advance(fit)) {
                Optional<Integer> next = IntStream.range(0, k)
                        .boxed()
                        .filter(i -> signs[i] == 0
                                && fit.at(i, k)
                                                .abs()
                                                .compareTo(penalty.add(MARGIN.multiply(penalty.add(
                                                        equations.at(i, k).abs()))))
                                        > 0)
                        .max(Comparator.comparing(i -> fit.at(i, k).abs()));
                if (next.isEmpty()) {
                    return Optional.of(fit);
                }
                signs[next.get()] = fit.at(next.get(), k).signum();
            }
        }
        return Optional.empty();
    }

    /** The optimum if the signs are right. */
    private Sweep fitted() {
        int[] fixed = signs.clone();
        Sweep fit = new Sweep(k, (i, j) -> {
            BigDecimal product = equations.at(i, j);
            return i.equals(j)
                    ? product.add(product.multiply(NUDGE))
                    : Math.max(i, j) == k
                            ? product.subtract(penalty.multiply(BigDecimal.valueOf(fixed[Math.min(i, j)])))
                            : product;
        });
        IntStream.range(0, k).filter(i -> signs[i] != 0).forEach(fit::enter);
        return fit;
    }

    /** Moves towards a fit until a coefficient reaches zero, and says whether it got all the way. */
    private boolean advance(Sweep fit) {
        IntFunction<BigDecimal> reach = i -> coefficients[i].signum() == 0
                ? BigDecimal.ZERO
                : coefficients[i].divide(coefficients[i].subtract(fit.coefficient(i)), Sweep.DIGITS);
        Optional<Integer> turning = IntStream.range(0, k)
                .boxed()
                .filter(i -> fit.coefficient(i).signum() != signs[i])
                .min(Comparator.comparing(reach::apply));
        BigDecimal step = turning.map(reach::apply).orElse(BigDecimal.ONE);
        Arrays.setAll(
                coefficients,
                i -> coefficients[i].add(step.multiply(fit.coefficient(i).subtract(coefficients[i])), Sweep.DIGITS));
        turning.ifPresent(i -> {
            signs[i] = 0;
            coefficients[i] = BigDecimal.ZERO;
        });
        return turning.isEmpty();
    }
}
