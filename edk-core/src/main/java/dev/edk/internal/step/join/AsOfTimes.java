package dev.edk.internal.step.join;

import dev.edk.internal.lower.aggregate.Summary;
import dev.edk.internal.lower.rows.Partitioned;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Operation.Match;
import dev.edk.internal.tree.Over;
import dev.edk.internal.value.Lists;
import dev.edk.type.Type;
import java.util.List;

/** Gives each left row of an as-of join the latest right time at or before its own, which then joins as one more key. */
final class AsOfTimes {
    private AsOfTimes() {}

    static void match(JoinSide left, JoinSide right, KeyMatch times) {
        Script script = left.rows().script();
        Type type = times.left().type().union(times.right().type());
        Term leftTime = left.add(times.left(), type);
        Term rightTime = right.add(times.right(), type);
        List<Term> keys = left.keys().stream()
                .map(key -> script.column(Rows.hint(key), key.type().orNull()))
                .toList();
        Term moment = script.column("moment", type.orNull());
        Term known = script.column("known", type.orNull());
        Rows moments = Rows.union(
                List.of(right.rows().fork(), left.rows().fork()),
                List.of(
                        and(right.keys(), rightTime, rightTime),
                        and(left.keys(), leftTime, known.with(script.sql().literal(type, null)))),
                and(keys, moment, known));
        Summary perMoment = new Summary(moments.dropNulls(moment), and(keys, moment));
        String own = perMoment.extreme("max", known);
        Rows latest = perMoment.finish();
        Term matched = new Partitioned(latest, keys)
                .column("latest", "max(" + own + ")", type.orNull(), Over.ascending(moment));
        JoinSide byTime = new JoinSide(left.rows(), and(left.keys(), leftTime), List.of());
        List<Match> on = byTime.matches(new JoinSide(latest, perMoment.keys(), List.of()));
        left.rows().join(new Join(JoinType.LEFT, on, false), latest);
        left.keys().add(matched);
        right.keys().add(rightTime);
    }

    private static List<Term> and(List<Term> first, Term... more) {
        return Lists.concat(first, List.of(more));
    }
}
