package dev.edk.internal.tree;

import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;

/**
 * An SQL aggregate, the type of its result, and how that follows a change of its group's rows, with the help of the measures that it
 * {@code needs}. {@code alone} is its value for a group of one row, where that is known.
 */
public record Measure(Scalar whole, Type type, Kind kind, List<Measure> needs, Optional<Scalar> alone) {
    /** What the aggregate computes, as far as a change is concerned. */
    public enum Kind {
        /** An exact total that is zero without rows. */
        COUNT,
        /** An exact total that is null without values. It needs their count. */
        SUM,
        /** The number of different values of one column. */
        DISTINCT,
        /** The least value. */
        LEAST,
        /** The greatest value. */
        GREATEST,
        /** The value at the extreme that it needs. */
        AT_EXTREME,
        /** The engine's own mean of floats. It needs their count. */
        MEAN,
        /** The engine's own population covariance of floats. It needs their count and both means. */
        COVARIANCE,
        /** Any other that adds up floats. */
        ROUNDED,
        /** Any other. */
        INDIVISIBLE
    }

    public static Measure of(Kind kind, Object aggregate, Type type, Measure... needs) {
        return new Measure(Scalar.of(aggregate), type, kind, List.of(needs), Optional.empty());
    }

    public Measure withAlone(Object value) {
        return new Measure(whole, type, kind, needs, Optional.of(Scalar.of(value)));
    }

    /** One that needs all of its group at once. */
    public static Measure indivisible(Object aggregate, Type type) {
        return of(Kind.INDIVISIBLE, aggregate, type);
    }

    /** A count of rows or of values. */
    public static Measure count(Object value) {
        return of(Kind.COUNT, "count(" + value + ")", Type.INTEGER)
                .withAlone(value.equals("*") ? 1 : Sql.when(value + " IS NULL", 0, 1));
    }

    /** The number of values that are not null. */
    public static Measure countOf(Term value) {
        return count(value.type().nullable() ? value : "*");
    }

    /** The function is "min" or "max". */
    public static Measure extreme(String function, Object value, Type type) {
        return of(function.equals("min") ? Kind.LEAST : Kind.GREATEST, function + "(" + value + ")", type)
                .withAlone(value);
    }

    /** Whether the result for some rows can be combined with that for others. */
    public boolean merges() {
        return kind != Kind.ROUNDED && kind != Kind.INDIVISIBLE;
    }

    /** Whether its last bits depend on the order in which an engine meets the rows. */
    public boolean rounds() {
        return kind == Kind.MEAN || kind == Kind.COVARIANCE || kind == Kind.ROUNDED;
    }
}
