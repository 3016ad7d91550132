package dev.edk.internal.lower.aggregate;

import dev.edk.internal.lower.rows.Partitioned;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Over;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.value.Lists;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.List;

/**
 * The values of each group, each with how many rows it stands for and how many come before it. Without keys, equal values are one
 * row. It spills, and gathers nothing in one place.
 */
public record Ranking(Rows values, String occurrences, String smaller, String total) {
    public static Ranking of(Rows input, List<Term> keys, Term value) {
        input.dropNulls(value);
        // Such values seldom repeat, so counting them first would only cost a pass.
        if (!keys.isEmpty() && (value.is(Kind.FLOAT) || value.is(Kind.DATE_TIME))) {
            return rowByRow(input, keys, value);
        }
        Summary counts = new Summary(input, Lists.append(keys, value));
        Term occurrences = new Term(counts.of("count(*)", Type.INTEGER), Type.INTEGER);
        Rows values = counts.finish();
        Sql sql = input.script().sql();
        String smaller = sumBefore(values, "smaller", keys, value, occurrences).sql();
        if (!keys.isEmpty()) {
            String total = sql.cast(
                    new Partitioned(values, keys).column("total", "sum(" + occurrences + ")", Type.INTEGER, Over.WHOLE),
                    Type.INTEGER);
            return new Ranking(values, occurrences.sql(), smaller, total);
        }
        Summary all = new Summary(values.fork(), keys);
        String total = all.of(sql.cast("sum(" + occurrences + ")", Type.INTEGER), Type.INTEGER.orNull());
        return new Ranking(values.attach(all.finish(), keys), occurrences.sql(), smaller, total);
    }

    private static Ranking rowByRow(Rows rows, List<Term> keys, Term value) {
        Sql sql = rows.script().sql();
        Summary groups = new Summary(rows.fork(), keys);
        String total = groups.of("count(*)", Type.INTEGER);
        String place = sql.cast(
                new Partitioned(rows, keys).column("place", "row_number()", Type.INTEGER, Over.ascending(value))
                        + " - 1",
                Type.INTEGER);
        return new Ranking(rows.attach(groups.finish(), keys), "1", place, total);
    }

    /** A new column with the sum of a value over the earlier rows of the same keys; zero for the first. */
    static Term sumBefore(Rows rows, String hint, List<Term> keys, Term order, Term value) {
        String sum = Sql.coalesce(before(rows, keys, order, "sum", value), 0);
        return rows.column(hint, rows.script().sql().cast(sum, value.type()), value.type());
    }

    /** The sum or the maximum of a column over the earlier rows of the same keys; null for the first. */
    public static String before(Rows rows, List<Term> keys, Term order, String function, Term value) {
        Script script = rows.script();
        Sql sql = script.sql();
        Type type = value.type().orNull();
        if (!keys.isEmpty() || !sql.has(Idiom.SPREAD_BY_RANGE)) {
            Over earlier = Over.ascending(rows.column(order)).within(Over.Bounds.EARLIER);
            return new Partitioned(rows, keys)
                    .column("before", function + "(" + value + ")", type, earlier)
                    .sql();
        }
        // Each range of the order runs on its own, and then takes in the few totals of the ranges before it.
        Term sorted = rows.column("sorted", sql.innerSortKey(order), Relation.SORT_KEY);
        Term range = script.column("range", Type.INTEGER);
        rows.then(new Operation.Spread(Script.name(sorted), Script.field(range)))
                .then(Store.SCRATCH);
        Summary perRange = new Summary(rows.fork(), List.of(range));
        String own = perRange.of(function + "(" + value + ")", type);
        Rows ranges = perRange.finish();
        Over earlier = Over.ascending(range).within(Over.Bounds.EARLIER);
        Term carried = new Partitioned(ranges, List.of()).column("carried", function + "(" + own + ")", type, earlier);
        String local = before(rows.attach(ranges, List.of(range)), List.of(range), order, function, value);
        return Sql.fill(
                function.equals("sum") ? "(coalesce($0, 0) + coalesce($1, 0))" : "greatest($0, $1)", local, carried);
    }
}
