package dev.edk.internal.lower.aggregate;

import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.scalar.NumberSql;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.type.Kind;
import dev.edk.type.Type;

/**
 * Lowers weighted medians and percentiles. Each value takes up a stretch as long as its weight, in order. The weights add up exactly, floats
 * as integers that keep {@link #BITS} bits of the group's greatest.
 */
final class WeightedRanks {
    private static final int BITS = 60;

    private final Summary summary;
    private final Sql sql;
    private final Term value;
    private final Summary picked;
    private final Term from;
    private final Term until;
    private final Term total;

    /** The weight of one row: 1, or in a survey the total over the effective size. */
    private final String row;

    WeightedRanks(Summary summary, Term value, Weighting weighting) {
        this.summary = summary;
        this.value = value;
        sql = summary.sql();
        Summary all = summary.within(summary.forkInput().dropNulls(value));
        Term weight = weighting.weight();
        String one = sql.real(1);
        if (weight.is(Kind.FLOAT)) {
            String greatest = all.firstPass(first -> first.extreme("max", weighting.weight()), (groups, column) -> {});
            String exponent = "(" + Weighting.exponent(sql, greatest) + " - " + BITS + ")";
            one = NumberSql.scaledDown(sql, one, exponent);
            weight = all.input()
                    .column(
                            "weight",
                            sql.cast(NumberSql.scaledDown(sql, weight, exponent), Type.INTEGER),
                            Type.INTEGER);
        }
        Summary perValue = summary.within(all.input(), value);
        Term length = perValue.sum(weight).exact();
        String own = perValue.ofFloats(
                weighting.survey() ? Sql.fill("sum($0 * $0)", NumberSql.toFloat(sql, weight)) : "max(" + one + ")");
        Rows values = perValue.finish();
        length = values.column(length);
        from = Ranking.sumBefore(values, "from", summary.keys(), value, length);
        until = from.with(sql.cast(from + " + " + length, length.type()));
        Summary groups = summary.within(values.fork());
        total = groups.sum(length).exact();
        row = weighting.survey()
                ? "(" + groups.ofFloats("sum(" + own + ")") + " / " + NumberSql.toFloat(sql, total) + ")"
                : Sql.fill("least($0, $1)", groups.ofFloats("max(" + own + ")"), NumberSql.toFloat(sql, total));
        picked = summary.within(values.attach(groups.finish(), summary.keys()));
    }

    /** The first value whose stretch passes the middle. */
    String median() {
        String middle = picked.extreme("min", value.onlyIf(Sql.fill("$0 > $1 - $0", until, total)));
        return summary.joinBack(picked.finish(), middle, value.type());
    }

    /** The mean of the values over a stretch of one row's length, which for whole weights is R's type 7. */
    String percentile(double fraction) {
        String start = Sql.fill("(($0 - $1) * $2)", NumberSql.toFloat(sql, total), row, sql.real(fraction));
        Object[] ends = {NumberSql.toFloat(sql, from), NumberSql.toFloat(sql, until), start, row};
        Term share = picked.input()
                .column(
                        "share",
                        Sql.fill(
                                "CASE WHEN $0 <= $2 AND $1 >= $2 + $3 THEN 1 WHEN $1 > $2 AND $0 < $2 + $3 THEN (least($1 - $2, $3) - greatest($0 - $2, 0)) / $3 END",
                                ends),
                        Type.FLOAT.orNull());
        Term near = NumberSql.toFloat(sql, value).onlyIf(share + " > 0");
        String blend = Sql.fill(
                "CASE WHEN $0 = $1 THEN $0 ELSE $2 / $3 END",
                picked.extreme("min", near),
                picked.extreme("max", near),
                picked.ofFloats(Sql.fill("sum($0 * $1)", near, share)),
                picked.ofFloats("sum(" + share + ")"));
        return summary.joinBack(picked.finish(), blend, Type.FLOAT);
    }
}
