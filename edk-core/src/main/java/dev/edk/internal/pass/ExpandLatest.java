package dev.edk.internal.pass;

import dev.edk.internal.sql.Sql;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation.Aggregate;
import dev.edk.internal.tree.Operation.Filter;
import dev.edk.internal.tree.Operation.Join;
import dev.edk.internal.tree.Operation.JoinType;
import dev.edk.internal.tree.Operation.Match;
import dev.edk.internal.tree.Operation.Project;
import dev.edk.internal.tree.Operation.Union;
import dev.edk.internal.tree.Operation.Window;
import dev.edk.internal.tree.Operation.WindowCall;
import dev.edk.internal.tree.Over;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.SortColumn;
import dev.edk.internal.tree.Trees;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * Writes each LATEST join in plain operations. The times of both sides go into one sequence for each key, along which the right's are
 * carried forward.
 */
public final class ExpandLatest {
    private static final String MOMENT = "a moment";
    private static final String KNOWN = "its right time";
    private static final String FOUND = "any right time";

    private ExpandLatest() {}

    public static List<Relation> apply(List<Relation> roots, Sql sql) {
        return Trees.rewrite(
                roots,
                (Relation node, List<Relation> inputs) ->
                        node.operation() instanceof Join join && join.type() == JoinType.LATEST
                                ? expanded(node.over(inputs), join, sql)
                                : node.over(inputs));
    }

    private static Relation expanded(Relation node, Join join, Sql sql) {
        Relation left = node.input();
        Relation right = node.inputs().get(1);
        Match times = join.times();
        Type time = right.field(times.right()).type().orNull();
        Map<Field, List<String>> parts = new LinkedHashMap<>();
        List<Match> on = new ArrayList<>();
        for (Match match : join.on()) {
            String name = on.size() < join.equalities().size() ? "key " + on.size() : MOMENT;
            parts.put(
                    new Field(name, right.field(match.right()).type().orNull()), List.of(match.right(), match.left()));
            on.add(new Match(match.left(), name, false));
        }
        List<String> keys = on.stream().map(Match::right).toList();
        parts.put(new Field(KNOWN, time), List.of(times.right(), KNOWN));
        Relation unknown = left.then(new Project(Map.of(new Field(KNOWN, time), Scalar.of(sql.literal(time, null)))));
        Over soFar = Over.ordered(List.of(new SortColumn(MOMENT, false)));
        Relation latest = Relation.of(new Union(parts), List.of(right, unknown), node.origin())
                .then(new Filter(Scalar.of(Scalar.hole(MOMENT) + " IS NOT NULL")))
                .then(new Aggregate(keys, Map.of(FOUND, Measure.extreme("max", Scalar.hole(KNOWN), time))))
                .then(new Window(
                        keys.subList(0, keys.size() - 1),
                        Map.of(
                                new Field(times.right(), time),
                                new WindowCall(Scalar.of("max(" + Scalar.hole(FOUND) + ")"), soFar, false))));
        return node.narrowed(new Join(JoinType.LEFT, on, false), List.of(left, latest), node.columns());
    }
}
