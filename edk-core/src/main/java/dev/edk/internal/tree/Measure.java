package dev.edk.internal.tree;

import java.util.Arrays;
import java.util.List;

/**
 * An SQL aggregate. One that merges also has {@code partials}, the aggregates to keep of each part of a group, and {@code combine},
 * which gives the whole from those, with $0 and $1 in their places.
 */
public record Measure(Scalar whole, List<Scalar> partials, String combine) {
    /** One that needs all of its group at once. */
    public static Measure indivisible(Object aggregate) {
        return new Measure(Scalar.of(aggregate), List.of(), "");
    }

    public static Measure merging(Object aggregate, String combine, String... partials) {
        return new Measure(
                Scalar.of(aggregate), Arrays.stream(partials).map(Scalar::of).toList(), combine);
    }

    /** A count of rows or of values. */
    public static Measure count(Object value) {
        String count = "count(" + value + ")";
        return merging(count, "CAST(coalesce(sum($0), 0) AS BIGINT)", count);
    }

    public boolean merges() {
        return !partials.isEmpty();
    }
}
