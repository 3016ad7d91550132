package dev.edk.internal.numeric;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.HashSet;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.stream.IntStream;

/** The normal equations of k predictors and y, solved for the predictors that have entered by the symmetric sweep. */
final class Sweep {
    static final MathContext DIGITS = new MathContext(70);

    private final int k;
    private final BiFunction<Integer, Integer, BigDecimal> products;
    private final BigDecimal[][] a;
    private final Set<Integer> entered = new HashSet<>();

    Sweep(int k, BiFunction<Integer, Integer, BigDecimal> products) {
        this.k = k;
        this.products = products;
        a = IntStream.rangeClosed(0, k)
                .mapToObj(i -> IntStream.rangeClosed(0, k)
                        .mapToObj(j -> products.apply(i, j))
                        .toArray(BigDecimal[]::new))
                .toArray(BigDecimal[][]::new);
    }

    int predictors() {
        return k;
    }

    Sweep restarted() {
        return new Sweep(k, products);
    }

    BigDecimal at(int i, int j) {
        return a[i][j];
    }

    boolean holds(int predictor) {
        return entered.contains(predictor);
    }

    BigDecimal coefficient(int predictor) {
        return holds(predictor) ? a[predictor][k] : BigDecimal.ZERO;
    }

    /** Of the products of the predictors that have entered. */
    BigDecimal inverse(int i, int j) {
        return a[i][j].negate();
    }

    void enter(int pivot) {
        entered.add(pivot);
        BigDecimal d = a[pivot][pivot];
        for (int i = 0; i <= k; i++) {
            for (int j = 0; j <= k; j++) {
                if (i != pivot && j != pivot) {
                    a[i][j] = a[i][j].subtract(a[i][pivot].multiply(a[pivot][j]).divide(d, DIGITS), DIGITS);
                }
            }
        }
        for (int i = 0; i <= k; i++) {
            a[i][pivot] = a[i][pivot].divide(d, DIGITS);
            a[pivot][i] = a[i][pivot];
        }
        a[pivot][pivot] = BigDecimal.ONE.negate().divide(d, DIGITS);
    }
}
