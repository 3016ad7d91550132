package dev.edk.internal.tree;

import dev.edk.internal.sql.Term;
import dev.edk.type.Type;
import java.util.List;

/**
 * An SQL aggregate and the type of its result. One that merges also has {@code partials}, the aggregates to keep of each part of a
 * group, and {@code combine}, which gives the whole from those, with $0 and $1 in their places.
 */
public record Measure(Scalar whole, Type type, List<Term> partials, String combine) {
    /** One that needs all of its group at once. */
    public static Measure indivisible(Object aggregate, Type type) {
        return new Measure(Scalar.of(aggregate), type, List.of(), "");
    }

    public static Measure merging(Term aggregate, String combine, Term... partials) {
        return new Measure(Scalar.of(aggregate), aggregate.type(), List.of(partials), combine);
    }

    /** A count of rows or of values. */
    public static Measure count(Object value) {
        Term count = new Term("count(" + value + ")", Type.INTEGER);
        return merging(count, "CAST(coalesce(sum($0), 0) AS BIGINT)", count);
    }

    public boolean merges() {
        return !partials.isEmpty();
    }
}
