package service;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** Times work within this process, and prints rows of the benchmarks' table. */
final class Timing {
    private Timing() {}

    interface Work {
        void run() throws SQLException;
    }

    static double millis(Work work) throws SQLException {
        long start = System.nanoTime();
        work.run();
        return (System.nanoTime() - start) / 1e6;
    }

    static double quantile(List<Double> values, double share) {
        return values.stream().sorted().toList().get((int) (share * (values.size() - 1)));
    }

    static double median(List<Double> values) {
        return quantile(values, 0.5);
    }

    static void report(String measure, double own, double baseline, String unit) {
        System.out.printf(
                Locale.ROOT, "| %s | %.3f %s | %.3f %s | %.3f |%n", measure, own, unit, baseline, unit, own / baseline);
    }

    static void check(Object found, Object expected) {
        if (!found.equals(expected)) {
            throw new IllegalStateException("Expected " + expected + ", but found " + found);
        }
    }
}
