package dev.edk.sql;

import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.List;
import java.util.stream.Stream;

/**
 * The values of each group, each with how many rows it stands for and how many come before it. Without keys, equal values are one
 * row. It spills, and gathers nothing in one place.
 */
record Ranking(Rows values, String occurrences, String smaller, String total) {
    static Ranking of(Rows input, List<Term> keys, Term value) {
        input.dropNulls(value);
        // Such values seldom repeat, so counting them first would only cost a pass.
        if (!keys.isEmpty() && (value.is(Kind.FLOAT) || value.is(Kind.DATE_TIME))) {
            return rowByRow(input, keys, value);
        }
        Summary counts = new Summary(
                input, Stream.concat(keys.stream(), Stream.of(value)).toList());
        Term occurrences = new Term(counts.of("count(*)"), Type.INTEGER);
        Rows values = counts.finish();
        Sql sql = input.script().sql();
        String smaller = values.column(
                        sql.cast("coalesce(" + before(values, keys, value, "sum", occurrences) + ", 0)", Type.INTEGER),
                        Type.INTEGER)
                .sql();
        if (keys.isEmpty()) {
            values.reusable();
            Summary all = new Summary(values, keys);
            String total = all.of(sql.cast("sum(" + occurrences + ")", Type.INTEGER));
            values.attach(all.finish().view(), keys, List.of(total));
            return new Ranking(values, occurrences.sql(), smaller, total);
        }
        return new Ranking(
                values,
                occurrences.sql(),
                smaller,
                values.column(
                                sql.cast(
                                        Sql.fill("sum($0) OVER (PARTITION BY $1)", occurrences, Sql.list(keys)),
                                        Type.INTEGER),
                                Type.INTEGER)
                        .sql());
    }

    private static Ranking rowByRow(Rows rows, List<Term> keys, Term value) {
        Sql sql = rows.script().sql();
        Summary groups = new Summary(rows.aside(), keys);
        String total = groups.of("count(*)");
        Term place = rows.column(
                sql.cast(
                        Sql.fill(
                                "row_number() OVER ($0ORDER BY $1) - 1",
                                WindowSql.partition(keys),
                                sql.ascending(value)),
                        Type.INTEGER),
                Type.INTEGER);
        rows.charge(Script.HEAVY);
        rows.attach(groups.finish().view(), keys, List.of(total));
        return new Ranking(rows, "1", place.sql(), total);
    }

    /** An expression for the sum or the maximum of a column over the earlier rows of the same keys; null for the first. */
    static String before(Rows rows, List<Term> keys, Term order, String function, Term value) {
        Sql sql = rows.script().sql();
        String earlier = " ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING)";
        rows.charge(Script.HEAVY);
        if (!keys.isEmpty() || !sql.has(Idiom.RANGE_BUCKETS)) {
            return function + "(" + value + ") OVER (" + WindowSql.partition(keys) + "ORDER BY " + sql.ascending(order)
                    + earlier;
        }
        // Each range of the order runs on its own, and then takes in the few totals of the ranges before it.
        Term sorted = rows.column(sql.innerSortKey(order), order.type());
        Term bucket = new Term(sql.fresh("h"), Type.INTEGER);
        rows.next(0, "$1", sql.of(Idiom.RANGE_BUCKETS, rows.view(), sorted, bucket));
        rows.store();
        String carried = sql.fresh("h");
        rows.attach(
                rows.script()
                        .define(
                                "SELECT $0, $1($1($2)) OVER (ORDER BY $0$3 AS $4 FROM $5 GROUP BY $0",
                                bucket,
                                function,
                                value,
                                earlier,
                                carried,
                                rows.view()),
                List.of(bucket),
                List.of(carried));
        rows.charge(Script.HEAVY);
        String local = before(rows, List.of(bucket), order, function, value);
        return function.equals("sum")
                ? Sql.fill("(coalesce($0, 0) + coalesce($1, 0))", local, carried)
                : Sql.fill("greatest($0, $1)", local, carried);
    }
}
