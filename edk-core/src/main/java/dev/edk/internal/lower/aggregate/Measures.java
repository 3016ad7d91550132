package dev.edk.internal.lower.aggregate;

import dev.edk.internal.function.summary.PartialState;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Relation;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.List;

/** Where an aggregation's partial states are kept: for each group, or for each row over its frame. */
public interface Measures {
    /** The rows that it measures, on which more columns can be made. */
    Rows input();

    /** The columns that its groups, or its partitions, go by. */
    List<Term> keys();

    /** The column that will hold a measure. */
    String of(Measure measure);

    default String of(String aggregate, Type type) {
        return of(Measure.indivisible(aggregate, type));
    }

    /** Of an aggregate that adds up floats. */
    default String ofFloats(String aggregate) {
        return of(Measure.of(Measure.Kind.ROUNDED, aggregate, Type.FLOAT.orNull()));
    }

    default Sql sql() {
        return input().script().sql();
    }

    /** How many measures it has been asked for so far. */
    int size();

    /** Whether {@link #byBand} has to sort all rows again. */
    default boolean bandsAreExpensive() {
        return false;
    }

    /** As {@link #of}, for an aggregate that keeps all its values in memory. */
    String inMemory(String aggregate, Type type);

    /** The number of values that are not null. */
    default String count(Term value) {
        return of(Measure.countOf(value));
    }

    /** A total, null without values: {@code exact} with 38 digits, {@code small} as an Integer where it is one that fits, and {@code raw} in the engine's own type. */
    record Total(Term exact, String small, String raw) {}

    /** The number of different values of a column. Over frames, they must all begin at their partition's start. */
    String distinctCount(Term column);

    /** The total of integers or decimals. */
    default Total sum(Term value) {
        Sql sql = sql();
        Type wide = Type.decimal(Type.MAX_PRECISION, value.type().scale()).orNull();
        String summand = value.is(Kind.INTEGER) ? sql.of(Idiom.SUMMAND, value) : value.sql();
        String total = of(Measure.of(Measure.Kind.SUM, "sum(" + summand + ")", wide, Measure.countOf(value))
                .withAlone(summand));
        return new Total(
                new Term(sql.cast(total, wide), wide),
                value.type().scale() == 0 ? sql.tryCast(total, Type.INTEGER) : "NULL",
                total);
    }

    /** The function is "min" or "max". */
    default String extreme(String function, Term value) {

        return sql().sortsNatively(value.type())
                ? of(Measure.extreme(function, value, value.type().orNull()))
                : at(function, value, sql().sortKey(value));
    }

    /** The value at the least or the greatest of an order, which must be null where the value is. */
    default String at(String function, Term value, String order) {
        return of(Measure.of(
                Measure.Kind.AT_EXTREME,
                Sql.fill("$0_by($1, $2)", function, value, order),
                value.type().orNull(),
                Measure.extreme(function, order, Relation.SORT_KEY)));
    }

    /** The column that will hold the smallest key at the greatest value. Key and value are null in the same rows. */
    String keyAtGreatest(Term key, Term value);

    /** A statistic of {@link PartialState#SPREAD}, of numbers that are null in the same rows. */
    String spread(SpreadSql statistic);

    /** A text made from the measures of one band's values, or null if it has none. */
    interface BandText {
        String of(Measures measures, Term band, List<Term> values);
    }

    /**
     * The column that will hold the texts of all bands, joined by commas in any order; null if there are none. Rows whose band is
     * null cost little and take no part. A band may give several texts, each of some of its values.
     */
    String byBand(Term band, List<Term> values, BandText text);
}
