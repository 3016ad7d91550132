package dev.edk.sql;

import dev.edk.type.Kind;
import dev.edk.type.Type;

/** Where an aggregation's one-pass aggregates are evaluated: for each group, or for each row over its frame. */
interface Measures {
    /** The column that will hold an SQL aggregate. */
    String of(String aggregate);

    Sql sql();

    /** The number of values that are not null. This, {@link #sum} and {@link #extreme} are all that a mergeable aggregation asks for. */
    default String count(Term value) {
        return of(value.type().nullable() ? "count(" + value + ")" : "count(*)");
    }

    /** The exact total of integers or decimals, with 38 digits; null without values. */
    default Term sum(Term value) {
        Type wide = Type.decimal(Type.MAX_PRECISION, value.type().scale()).orNull();
        return new Term(
                sql().cast(of("sum(" + (value.is(Kind.INTEGER) ? sql().of(Idiom.SUMMAND, value) : value) + ")"), wide),
                wide);
    }

    /** The function is "min" or "max". */
    default String extreme(String function, Term value) {
        return of(AggregateSql.extreme(sql(), function, value));
    }

    /** The column that will hold the smallest key at the greatest value. Key and value are null in the same rows. */
    String keyAtGreatest(Term key, Term value);
}
