package dev.edk.internal.step.join;

import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Operation.Match;
import dev.edk.internal.value.Lists;
import dev.edk.type.Type;
import java.util.List;

/** Gives each left row of an as-of join the latest right time at or before its own, which then joins as one more key. */
final class AsOfTimes {
    private AsOfTimes() {}

    static void match(JoinSide left, JoinSide right, KeyMatch times) {
        Type type = times.left().type().union(times.right().type());
        Term leftTime = left.add(times.left(), type);
        Term rightTime = right.add(times.right(), type);
        Rows known = right.rows().fork();
        Term latest = known.copies(List.of(rightTime)).get(0);
        List<Match> on =
                Lists.append(left.matches(right), new Match(Script.name(leftTime), Script.name(latest), false));
        left.rows().join(new Join(JoinType.LATEST, on, false), known);
        left.keys().add(latest.orNull());
        right.keys().add(rightTime);
    }
}
