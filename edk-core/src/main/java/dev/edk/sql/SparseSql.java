package dev.edk.sql;

import dev.edk.function.Aggregation;
import dev.edk.type.Type;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Lowers the aggregations over dicts whose missing entries count as zero. The work grows with the entries that are there. */
final class SparseSql {
    private final CollectingSql collecting;
    private final AggregateSql aggregate;
    private final Summary summary;
    private final Sql sql;
    private final Term dict;

    /** Rows with one entry each, whose key is not null. */
    private record Entries(Rows rows, Term key, Term value) {}

    /** For each key of a group: its mean, with missing entries, and the sum of its entries' deviations from that. */
    private record Centres(Rows rows, Term key, String entries, String mean, String deviations, String dicts) {}

    SparseSql(CollectingSql collecting, Term dict) {
        this.collecting = collecting;
        this.aggregate = collecting.aggregate();
        this.summary = aggregate.summary();
        this.sql = collecting.sql();
        this.dict = dict;
    }

    private Entries entries(Rows rows) {
        Term entry = rows.unnest(dict).get(0);
        List<Term> parts = rows.columns(List.of(sql.field(entry, "key"), sql.field(entry, "value")));
        rows.dropNulls(parts.get(0));
        return new Entries(rows, parts.get(0), parts.get(1));
    }

    private String number(Term value) {
        return "coalesce(" + NumberSql.toFloat(sql, value) + ", " + sql.real(0) + ")";
    }

    /** Gives rows of groups the number of dicts in their group, under a name chosen beforehand. */
    private void countDicts(Rows rows, String name) {
        Summary dicts = summary.within(summary.aside());
        String count = dicts.of("count(" + dict + ")");
        Rows counted = dicts.finish();
        counted.next(0, "SELECT *, $1 AS $2 FROM $0", count, name);
        rows.attach(counted.view(), summary.keys(), List.of(name));
    }

    String perKey(Aggregation function) {
        Entries entries = entries(summary.aside());
        Summary perKey = summary.within(entries.rows(), entries.key());
        String dicts = sql.fresh("h");
        String figure;
        if (function == Aggregation.SPARSE_DICT_VARIANCE) {
            // The entries that are there, pooled with a block of zeros.
            String x = number(entries.value());
            figure = Sql.fill(
                    "CASE WHEN $0 < 2 THEN NULL WHEN $4 THEN $5 ELSE $1 * ($2 + $3 * $3 * ($0 - $1) / $0) / ($0 - 1) END",
                    dicts,
                    perKey.of("count(*)"),
                    perKey.of("var_pop(" + x + ")"),
                    perKey.of("avg(" + x + ")"),
                    perKey.of("max(NOT " + sql.finite(x) + ")"),
                    sql.real(Double.NaN));
        } else {
            figure = function == Aggregation.SPARSE_DICT_SUM
                    ? aggregate.on(perKey).total(entries.value())
                    : aggregate.on(perKey).mean(entries.value(), dicts);
        }
        Rows keys = perKey.finish();
        if (function != Aggregation.SPARSE_DICT_SUM) {
            countDicts(keys, dicts);
        }
        return collecting.entries(keys, entries.key(), figure);
    }

    private Centres centres() {
        Entries entries = entries(summary.aside());
        Summary perKey = summary.within(entries.rows(), entries.key());
        String count = perKey.of("count(*)");
        String total = perKey.of("sum(" + number(entries.value()) + ")");
        Rows keys = perKey.finish();
        String dicts = sql.fresh("h");
        countDicts(keys, dicts);
        List<Term> figures = keys.columns(List.of(
                new Term(total + " / " + dicts, Type.FLOAT),
                new Term(Sql.fill("$0 * ($1 - $2) / $1", total, dicts, count), Type.FLOAT)));
        keys.store();
        return new Centres(
                keys, entries.key(), count, figures.get(0).sql(), figures.get(1).sql(), dicts);
    }

    /** The same figures under new names, so that they can be joined twice. */
    private Centres renamed(Centres centres, Term key) {
        Rows rows = centres.rows().aside();
        List<String> old =
                List.of(centres.key().sql(), centres.entries(), centres.mean(), centres.deviations(), centres.dicts());
        List<String> names = List.of(key.sql(), sql.fresh("h"), sql.fresh("h"), sql.fresh("h"), sql.fresh("h"));
        rows.next(
                0,
                "SELECT $1 FROM $0",
                Sql.list(Stream.concat(
                                summary.keys().stream().map(Term::sql),
                                IntStream.range(0, old.size()).mapToObj(i -> old.get(i) + " AS " + names.get(i)))
                        .toList()));
        return new Centres(rows, key, names.get(1), names.get(2), names.get(3), names.get(4));
    }

    String covariance() {
        Centres centres = centres();
        Entries first = entries(summary.aside());
        Entries second = entries(first.rows());
        Centres a = renamed(centres, first.key());
        Centres b = renamed(centres, second.key());
        Rows together = second.rows();
        together.attach(a.rows().view(), summary.within(together, a.key()).keys(), List.of(a.mean()));
        together.attach(b.rows().view(), summary.within(together, b.key()).keys(), List.of(b.mean()));
        Summary perPair = summary.within(together, a.key(), b.key());
        String da = "(" + number(first.value()) + " - " + a.mean() + ")";
        String db = "(" + number(second.value()) + " - " + b.mean() + ")";
        List<String> both = Stream.of("count(*)", "sum(" + da + " * " + db + ")", "sum(" + da + ")", "sum(" + db + ")")
                .map(perPair::of)
                .toList();
        Rows pairs = a.rows();
        pairs.attach(b.rows().view(), summary.keys(), List.of(b.key(), b.entries(), b.mean(), b.deviations()));
        pairs.attach(perPair.finish().view(), perPair.keys(), both);
        // The rows that have both keys, then only the first, only the second, and neither.
        String products = Sql.fill(
                "(coalesce($0, 0) - $4 * ($5 - coalesce($1, 0)) - $3 * ($6 - coalesce($2, 0)) + $7 * $3 * $4)",
                both.get(1),
                both.get(2),
                both.get(3),
                a.mean(),
                b.mean(),
                a.deviations(),
                b.deviations(),
                Sql.fill("($0 - $1 - $2 + coalesce($3, 0))", a.dicts(), a.entries(), b.entries(), both.get(0)));
        Type inner = collecting.result().value();
        Term entry = pairs.column(
                sql.struct(
                        inner.element(),
                        List.of(b.key(), Sql.when(a.dicts() + " > 1", products + " / (" + a.dicts() + " - 1)"))),
                inner.element());
        Summary perFirst = summary.within(pairs, a.key());
        String list = perFirst.of(sql.of(Idiom.COLLECT, entry));
        return collecting.entries(perFirst.finish(), a.key(), sql.sorted(new Term(list, inner)));
    }
}
