package dev.edk.sql;

import dev.edk.type.Kind;
import dev.edk.type.Type;

/** Where an aggregation's one-pass aggregates are evaluated: for each group, or for each row over its frame. */
interface Measures {
    /** The column that will hold an SQL aggregate. */
    String of(String aggregate);

    Sql sql();

    /** Whether the measures are stored for a later merge, so that which ones there are must not depend on the data. */
    default boolean stored() {
        return false;
    }

    /**
     * The number of values that are not null. This, {@link #sum}, {@link #extreme} and {@link #byBand} are all that a mergeable
     * aggregation asks for.
     */
    default String count(Term value) {
        return of(value.type().nullable() ? "count(" + value + ")" : "count(*)");
    }

    /** A total, null without values: {@code exact} with 38 digits, and {@code small} as an Integer where it is one that fits. */
    record Total(Term exact, String small) {}

    /** The total of integers or decimals. */
    default Total sum(Term value) {
        Type wide = Type.decimal(Type.MAX_PRECISION, value.type().scale()).orNull();
        String aggregate = "sum(" + (value.is(Kind.INTEGER) ? sql().of(Idiom.SUMMAND, value) : value) + ")";
        return new Total(
                new Term(sql().cast(of(aggregate), wide), wide), value.type().scale() == 0 ? small(aggregate) : "NULL");
    }

    default String small(String aggregate) {
        return sql().tryCast(of(aggregate), Type.INTEGER);
    }

    /** The function is "min" or "max". */
    default String extreme(String function, Term value) {
        return of(AggregateSql.extreme(sql(), function, value));
    }

    /** A text made from the measures of one band's values, or null if it has none. */
    interface BandText {
        String of(Measures measures, Term band, Term value);
    }

    /**
     * The column that will hold the texts of all bands, joined by commas in any order; null if there are none. Rows whose band is
     * null cost little and take no part. A band may give several texts, each of some of its values.
     */
    String byBand(Term band, Term value, BandText text);

    /** The column that will hold the smallest key at the greatest value. Key and value are null in the same rows. */
    String keyAtGreatest(Term key, Term value);
}
