package dev.edk.internal.pass;

import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation.Aggregate;
import dev.edk.internal.tree.Operation.Filter;
import dev.edk.internal.tree.Operation.Join;
import dev.edk.internal.tree.Operation.JoinType;
import dev.edk.internal.tree.Operation.Match;
import dev.edk.internal.tree.Operation.Project;
import dev.edk.internal.tree.Operation.Store;
import dev.edk.internal.tree.Operation.Union;
import dev.edk.internal.tree.Operation.Window;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.Trees;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Spares a window the sorting of rows that are alone in their partition. Counting the hashes of the partitions finds the others. */
public final class SkipLoneRows {
    private static final Field HASH = new Field("hash of partition", Type.INTEGER);
    private static final String SIZE = "rows with hash";

    private SkipLoneRows() {}

    public static List<Relation> apply(List<Relation> roots, Sql sql) {
        return Trees.rewrite(
                roots,
                (Relation node, List<Relation> inputs) ->
                        node.operation() instanceof Window window && window.mostlyAlone()
                                ? split(node.over(inputs), window, sql)
                                : node.over(inputs));
    }

    private static Relation split(Relation node, Window window, Sql sql) {
        Relation rows = node.input()
                .then(
                        new Project(Map.of(
                                HASH, Scalar.of(sql.of(Idiom.HASH, Sql.list(window.partition(), Scalar::hole))))),
                        node.origin());
        Relation shared = rows.then(new Aggregate(List.of(HASH.name()), Map.of(SIZE, Measure.count("*"))))
                .then(new Filter(Scalar.of(Scalar.hole(SIZE) + " > 1")));
        Function<JoinType, Relation> join = type -> rows.narrowed(
                new Join(type, List.of(new Match(HASH.name(), HASH.name(), false)), false),
                List.of(rows, shared),
                node.input().columns());
        Map<Field, Scalar> ones = new LinkedHashMap<>();
        window.added().forEach(column -> ones.put(column, Scalar.of(sql.integer(1))));
        Relation sorted = node.narrowed(
                        new Window(window.partition(), window.calls()),
                        List.of(join.apply(JoinType.SEMI)),
                        node.columns())
                .then(Store.SCRATCH);
        Map<Field, List<String>> parts = new LinkedHashMap<>();
        node.fields().forEach(column -> parts.put(column, List.of(column.name(), column.name())));
        return Relation.of(
                new Union(parts), List.of(join.apply(JoinType.ANTI).then(new Project(ones)), sorted), node.origin());
    }
}
