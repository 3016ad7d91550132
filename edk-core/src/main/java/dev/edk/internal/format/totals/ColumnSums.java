package dev.edk.internal.format.totals;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** The running sums of some columns, to tell whether a row holds them. A value that is not finite stands for none. */
final class ColumnSums {
    /** A sum of so many values is no accident. */
    private static final int CONVINCING = 3;

    private final double[] sums;
    private final double[] last;
    private final long[] addends;

    ColumnSums(int columns) {
        sums = new double[columns];
        last = new double[columns];
        addends = new long[columns];
        Arrays.fill(last, Double.NaN);
    }

    void add(double[] row) {
        for (int i = 0; i < row.length; i++) {
            if (Double.isFinite(row[i])) {
                sums[i] += row[i];
                last[i] = row[i];
                addends[i] += row[i] == 0 ? 0 : 1;
            }
        }
    }

    /**
     * Whether a column of the row holds the sum of at least so many values. A sum of few counts only if each other column holds
     * its sum too, or repeats its last value as a year does.
     */
    boolean matchesSum(double[] row, int fewest) {
        long most = 0;
        boolean contradicted = false;
        boolean lone =
                fewest == 1 && Arrays.stream(row).filter(Double::isFinite).count() == 1;
        for (int i = 0; i < row.length; i++) {
            // In rows numbered 1, 2, 3, the 3 is not a sum, unless it is the only number beside a clear label.
            boolean counts = row[i] == 3 && last[i] == 2 && addends[i] == 2 && !lone;
            if (close(row[i], sums[i]) && !counts) {
                most = Math.max(most, addends[i]);
            } else {
                contradicted |= Double.isFinite(row[i]) && row[i] != last[i];
            }
        }
        return most >= fewest && (most > fewest || most >= CONVINCING || !contradicted);
    }

    /** Whether every number of the row is its column's sum, and that is no accident. */
    boolean matchesEverySum(double[] row) {
        return matchesSum(row, 2)
                && !continuesSeries(row)
                && IntStream.range(0, row.length)
                        .allMatch(i -> !Double.isFinite(row[i]) || row[i] == sums[i] || close(row[i], sums[i]));
    }

    /** Whether the row is only the third of evenly spaced values, such as 10, 20, 30, wherever it holds a sum. */
    boolean continuesSeries(double[] row) {
        for (int i = 0; i < row.length; i++) {
            if (close(row[i], sums[i])
                    && addends[i] > 1
                    && (addends[i] >= CONVINCING || !close(2 * row[i], 3 * last[i]))) {
                return false;
            }
        }
        return true;
    }

    /** Whether a row that was added holds the sum of all the others in some column. */
    boolean isSumOfOthers(List<Double> row) {
        for (int i = 0; i < row.size(); i++) {
            if (addends[i] > CONVINCING && close(row.get(i), sums[i] - row.get(i))) {
                return true;
            }
        }
        return false;
    }

    private static boolean close(double value, double sum) {
        return sum != 0 && Double.isFinite(sum) && Math.abs(value - sum) <= Totals.TOLERANCE * Math.abs(sum);
    }
}
