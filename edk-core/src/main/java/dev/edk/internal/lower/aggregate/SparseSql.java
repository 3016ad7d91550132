package dev.edk.internal.lower.aggregate;

import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.function.summary.PartialState;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.scalar.CallSite;
import dev.edk.internal.sql.Helper;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation;
import dev.edk.type.Type;
import java.util.List;
import java.util.function.Supplier;

/** Lowers the aggregations over dicts whose missing entries count as zero: {@link PartialState#ENTRIES}. The work grows with the entries that are there. */
record SparseSql(CollectingSql collecting, Term dict) {
    /** Rows with one entry each, whose key and value are not null. */
    private record Entries(Rows rows, Term key, Term value) {}

    private Summary summary() {
        return collecting.aggregate().summary();
    }

    private CallSite site() {
        return collecting.aggregate().site();
    }

    private Entries entries(Rows rows) {
        Sql sql = collecting.sql();
        Term entry = rows.unnest(dict).element();
        Term value = sql.field(entry, "value");
        List<Term> parts = rows.columns(List.of(
                sql.field(entry, "key"), value.required().with(Sql.coalesce(value, sql.cast(0, value.type())))));
        return new Entries(rows.dropNulls(parts.get(0)), parts.get(0), parts.get(1));
    }

    String lower(Aggregation function) {
        Summary summary = summary();
        Summary groups = summary.within(summary.forkInput());
        String dicts = groups.count(dict);
        Entries entries = entries(summary.forkInput());
        Summary perKey = summary.within(entries.rows(), entries.key());
        Supplier<String> moments = () -> new MomentSql(site(), perKey).pieces(List.of(entries.value()), false);
        String figure =
                switch (function) {
                    case SPARSE_DICT_SUM ->
                        collecting
                                .aggregate()
                                .on(perKey)
                                .inner(Aggregation.SUM, List.of(entries.value()))
                                .sql();
                    case SPARSE_DICT_MEAN -> new TotalSql(site(), perKey).mean(entries.value(), dicts);
                    case SPARSE_DICT_VARIANCE ->
                        covariance(
                                entries.value(),
                                dicts,
                                moments.get(),
                                moments.get(),
                                new MomentSql(site(), perKey).pieces(List.of(entries.value(), entries.value()), false));
                    case SPARSE_DICT_COVARIANCE -> moments.get();
                    default -> throw new IllegalArgumentException(function.name());
                };
        Rows keys = perKey.finish().attach(groups.finish(), summary.keys());
        return function == Aggregation.SPARSE_DICT_COVARIANCE
                ? matrix(new Entries(keys, entries.key(), new Term(figure, Type.STRING)), dicts)
                : collecting.entries(keys, entries.key(), figure);
    }

    private String covariance(Term value, String dicts, Object first, Object second, String both) {
        Sql sql = collecting.sql();
        return sql.helperAs(
                Type.FLOAT,
                Helper.SPARSE_COVARIANCE,
                collecting.aggregate().moments().types(List.of(value)),
                sql.cast(dicts, Type.STRING),
                first,
                second,
                "coalesce(" + both + ", '')");
    }

    /** From each key's moments, and those of the dicts in which two keys meet. */
    private String matrix(Entries keys, String dicts) {
        Sql sql = collecting.sql();
        Summary summary = summary();
        Entries first = entries(summary.forkInput());
        Entries second = entries(first.rows());
        Summary perPair = summary.within(second.rows(), first.key(), second.key());
        String both = new MomentSql(site(), perPair).pieces(List.of(first.value(), second.value()), false);

        Rows others = keys.rows().fork();
        List<Term> other = others.copies(List.of(keys.key(), keys.value()));
        Rows pairs = keys.rows().attach(others, summary.keys());
        pairs.joinNullSafe(
                Operation.JoinType.LEFT,
                perPair.finish(),
                summary.within(pairs, keys.key(), other.get(0)).keys(),
                perPair.keys());
        Type inner = collecting.result().value();
        Term entry = pairs.column(
                "entry",
                sql.struct(
                        inner.element(),
                        List.of(other.get(0), covariance(first.value(), dicts, keys.value(), other.get(1), both))),
                inner.element());
        Summary perFirst = summary.within(pairs, keys.key());
        String list = perFirst.of(sql.of(Idiom.COLLECT, entry), inner.orNull());
        return collecting.entries(perFirst.finish(), keys.key(), sql.sorted(new Term(list, inner)));
    }
}
