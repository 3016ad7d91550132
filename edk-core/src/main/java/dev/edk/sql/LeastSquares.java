package dev.edk.sql;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Solves one group's regression from its centred sums of products, which the engine has computed. */
final class LeastSquares {
    /** A predictor counts as collinear when the others leave less than this share of its variance. */
    private static final double TOLERANCE = 1e-12;

    private LeastSquares() {}

    /**
     * Takes, separated by commas, the number of predictors k, the number of rows, the k + 1 means with y's last, and the upper
     * triangle of the sums. Gives the intercept, R squared, k coefficients and k standard errors, with "" for null.
     */
    static @Nullable String solve(String text) {
        double[] in = Arrays.stream(text.split(",", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
        int k = (int) in[0];
        double rows = in[1];
        double[][] a = new double[k + 1][k + 1];
        for (int i = 0, next = k + 3; i <= k; i++) {
            for (int j = i; j <= k; j++) {
                a[i][j] = in[next++];
                a[j][i] = a[i][j];
            }
        }
        double[] spread = IntStream.rangeClosed(0, k).mapToDouble(i -> a[i][i]).toArray();
        for (int pivot = 0; pivot < k; pivot++) {
            if (rows <= k || a[pivot][pivot] <= TOLERANCE * spread[pivot]) {
                return null;
            }
            sweep(a, pivot);
        }
        double residual = Math.max(0, a[k][k]);
        double intercept = in[2 + k]
                - IntStream.range(0, k).mapToDouble(i -> a[i][k] * in[2 + i]).sum();
        List<String> out = new ArrayList<>(
                List.of(Double.toString(intercept), spread[k] == 0 ? "" : Double.toString(1 - residual / spread[k])));
        IntStream.range(0, k).forEach(i -> out.add(Double.toString(a[i][k])));
        IntStream.range(0, k)
                .forEach(i ->
                        out.add(rows > k + 1 ? Double.toString(Math.sqrt(-a[i][i] * residual / (rows - k - 1))) : ""));
        return String.join(",", out);
    }

    /** The symmetric sweep: after all predictors it leaves the negated inverse, the coefficients and the residual sum. */
    private static void sweep(double[][] a, int pivot) {
        double d = a[pivot][pivot];
        for (int i = 0; i < a.length; i++) {
            for (int j = 0; j < a.length; j++) {
                if (i != pivot && j != pivot) {
                    a[i][j] -= a[i][pivot] * a[pivot][j] / d;
                }
            }
        }
        for (int i = 0; i < a.length; i++) {
            a[i][pivot] /= d;
            a[pivot][i] = a[i][pivot];
        }
        a[pivot][pivot] = -1 / d;
    }
}
