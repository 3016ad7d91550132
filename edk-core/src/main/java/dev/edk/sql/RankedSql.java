package dev.edk.sql;

import dev.edk.type.Type;
import java.util.List;

/** Lowers the aggregations that count or rank a group's values. */
record RankedSql(AggregateSql aggregate) {
    private Sql sql() {
        return aggregate.site().sql();
    }

    String median(Term value) {
        Sql sql = sql();
        Summary summary = aggregate.summary();
        if (sql.has(Idiom.QUICK_MEDIAN)
                && !aggregate.site().careful()
                && !value.type().kind().nested()) {
            return summary.holding(sql.of(Idiom.QUICK_MEDIAN, value));
        }
        Ranking ranking = Ranking.of(summary.aside(), summary.keys(), value);
        Summary picked = summary.within(ranking.values());
        String middle = at(picked, ranking, value, sql.of(Idiom.QUOTIENT, ranking.total(), 2));
        return summary.side(picked.finish(), middle, value.type());
    }

    String percentile(Term value, double fraction) {
        Sql sql = sql();
        Summary summary = aggregate.summary();
        Ranking ranking = Ranking.of(summary.aside(), summary.keys(), value);
        Summary picked = summary.within(ranking.values());
        String place = Sql.fill("(($0 - 1) * $1)", ranking.total(), sql.real(fraction));
        String below = sql.of(Idiom.FLOAT_FLOOR, place);
        Term low = NumberSql.toFloat(sql, value.with(at(picked, ranking, value, below)));
        Term high = NumberSql.toFloat(sql, value.with(at(picked, ranking, value, below + " + 1")));
        String part = picked.of("max(" + place + " - " + below + ")");
        return summary.side(
                picked.finish(),
                Sql.fill("CASE WHEN $2 = 0 OR $0 = $1 THEN $0 ELSE (1 - $2) * $0 + $2 * $1 END", low, high, part),
                Type.FLOAT);
    }

    /** The value at an index, from 0, of the sorted values. */
    private static String at(Summary picked, Ranking ranking, Term value, String index) {
        return picked.of(Sql.fill(
                "min(CASE WHEN $0 <= $2 AND $2 < $0 + $1 THEN $3 END)",
                ranking.smaller(),
                ranking.occurrences(),
                index,
                value));
    }

    String mode(Term value) {
        Summary summary = aggregate.summary();
        Summary counts = summary.within(CollectingSql.present(summary, value), value);
        String occurrences = counts.of("count(*)");
        Summary picked = summary.within(counts.finish());
        String commonest = picked.of(Sql.fill(
                "min_by($0, $1)", value, sql().untyped(List.of("(- " + occurrences + ")", sql().sortKey(value)))));
        return value.type().nullable()
                ? summary.side(picked.finish(), commonest, value.type())
                : summary.completeSide(picked.finish(), commonest, value.type());
    }
}
