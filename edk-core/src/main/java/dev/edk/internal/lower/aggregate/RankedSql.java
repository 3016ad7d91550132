package dev.edk.internal.lower.aggregate;

import dev.edk.internal.function.Operands;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.function.summary.PartialState;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.scalar.NumberSql;
import dev.edk.internal.program.Retry;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;

/** Lowers the aggregations that put all of a group's values in order: {@link PartialState#VALUES}. */
public record RankedSql(AggregateSql aggregate, Type result) {
    /** Whether the engine finds a median by itself, in groups and in frames. */
    public static boolean holdsMedian(Script script, Type value) {
        return script.sql().has(Idiom.QUICK_MEDIAN)
                && !script.takes(Retry.SPILL)
                && !value.kind().nested();
    }

    String lower(Aggregation function, List<Term> operands, Operands settings) {
        Optional<WeightedRanks> weighted =
                aggregate.weighting().map(weights -> new WeightedRanks(aggregate.summary(), operands.get(0), weights));
        return switch (function) {
            case MEDIAN -> weighted.map(WeightedRanks::median).orElseGet(() -> median(operands.get(0)));
            case PERCENTILE ->
                weighted.map(ranks -> ranks.percentile(settings.number(1)))
                        .orElseGet(() -> percentile(operands.get(0), settings.number(1)));
            case COLLECT_ARRAY -> new CollectingSql(aggregate, result).array(operands.get(0), operands.get(1));
            default -> throw new IllegalArgumentException(function.name());
        };
    }

    private Sql sql() {
        return aggregate.site().sql();
    }

    private String median(Term value) {
        Sql sql = sql();
        if (holdsMedian(aggregate.measures().input().script(), value.type())) {
            return aggregate
                    .measures()
                    .inMemory(sql.of(Idiom.QUICK_MEDIAN, value), value.type().orNull());
        }
        Summary summary = aggregate.summary();
        Ranking ranking = Ranking.of(summary.forkInput(), summary.keys(), value);
        Summary picked = summary.within(ranking.values());
        String middle = at(picked, ranking, value, sql.of(Idiom.QUOTIENT, ranking.total(), 2));
        return summary.joinBack(picked.finish(), middle, value.type());
    }

    private String percentile(Term value, double fraction) {
        Sql sql = sql();
        Summary summary = aggregate.summary();
        Ranking ranking = Ranking.of(summary.forkInput(), summary.keys(), value);
        Summary picked = summary.within(ranking.values());
        String place = Sql.fill("(($0 - 1) * $1)", ranking.total(), sql.real(fraction));
        String below = sql.of(Idiom.FLOAT_FLOOR, place);
        Term low = NumberSql.toFloat(sql, value.with(at(picked, ranking, value, below)));
        Term high = NumberSql.toFloat(sql, value.with(at(picked, ranking, value, below + " + 1")));
        String part = picked.of("max(" + place + " - " + below + ")", Type.FLOAT.orNull());
        return summary.joinBack(
                picked.finish(),
                Sql.fill("CASE WHEN $2 = 0 OR $0 = $1 THEN $0 ELSE (1 - $2) * $0 + $2 * $1 END", low, high, part),
                Type.FLOAT);
    }

    /** The value at an index, from 0, of the sorted values. */
    private static String at(Summary picked, Ranking ranking, Term value, String index) {
        return picked.of(
                Sql.fill(
                        "min(CASE WHEN $0 <= $2 AND $2 < $0 + $1 THEN $3 END)",
                        ranking.smaller(),
                        ranking.occurrences(),
                        index,
                        value),
                value.type().orNull());
    }
}
