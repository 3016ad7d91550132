package dev.edk.internal.lower.aggregate;

import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Relation;
import dev.edk.type.Type;
import java.util.List;
import java.util.function.UnaryOperator;

/** Lowers the aggregations that give a set, an array or a dict, as two levels of GROUP BY. */
record CollectingSql(AggregateSql aggregate, Type result) {
    Sql sql() {
        return aggregate.site().sql();
    }

    /** The input's rows in which a column is not null. */
    static Rows present(Summary summary, Term column) {
        return column.type().nullable() ? summary.forkInput().dropNulls(column) : summary.forkInput();
    }

    String array(Term value, Term order) {
        return ordered(
                present(aggregate.summary(), value),
                List.of(
                        sql().innerSortKey(order),
                        sql().innerSortKey(aggregate.rowKey().orElseThrow()),
                        value.sql()));
    }

    String dict(Aggregation function, Term key, Term value) {
        Summary summary = aggregate.summary();
        Summary perKey = summary.within(present(summary, key), key);
        String figure = sql().cast(aggregate.on(perKey).inner(function, List.of(value)), result.value());
        return entries(perKey.finish(), key, figure);
    }

    String byElement(Aggregation function, Term array) {
        Summary summary = aggregate.summary();
        Rows elements = summary.forkInput();
        Rows.Unnested each = elements.unnest(array);
        List<Term> unnested = elements.columns(List.of(each.element(), each.index()));
        Summary perIndex = summary.within(elements, unnested.get(1));
        String figure =
                aggregate.on(perIndex).inner(function, List.of(unnested.get(0))).sql();
        return ordered(perIndex.finish(), List.of(unnested.get(1).sql(), figure));
    }

    /** The dict of rows that hold one key each. */
    String entries(Rows rows, Term key, String value) {
        return collect(
                rows,
                new Term(sql().struct(result.element(), List.of(key, value)), result.element()),
                list -> sql().sorted(new Term(list, result)));
    }

    /** The array of the last of the parts, in the order of those before it. */
    private String ordered(Rows rows, List<String> parts) {
        Sql sql = sql();
        return collect(
                rows,
                new Term(sql.untyped(parts), Relation.SORT_KEY),
                list -> sql.each(
                        Idiom.LIST_MAP,
                        new Term(sql.of(Idiom.LIST_SORT, list), result),
                        entry -> entry + ".f" + (parts.size() - 1)));
    }

    String collect(Rows rows, Term element, UnaryOperator<String> arrange) {
        Summary summary = aggregate.summary();
        Term column = rows.column("element", element.sql(), element.type());
        Summary collected = summary.within(rows);
        String list = collected.collect(column);
        return sql().orEmpty(summary.joinBack(collected.finish(), arrange.apply(list), result), result);
    }
}
