package dev.edk.internal.pass;

import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation.Aggregate;
import dev.edk.internal.tree.Operation.Filter;
import dev.edk.internal.tree.Operation.Join;
import dev.edk.internal.tree.Operation.JoinType;
import dev.edk.internal.tree.Operation.Match;
import dev.edk.internal.tree.Operation.Project;
import dev.edk.internal.tree.Operation.Scan;
import dev.edk.internal.tree.Operation.Store;
import dev.edk.internal.tree.Operation.Union;
import dev.edk.internal.tree.Operation.Window;
import dev.edk.internal.tree.Operation.WindowCall;
import dev.edk.internal.tree.Over;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.ScanInput;
import dev.edk.internal.tree.Trees;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Spares a window or an aggregate the rows that are alone in their group. The hashes of the groups find the others. */
public final class SkipLoneRows {
    private static final Field HASH = new Field("hash of partition", Type.INTEGER);
    private static final Field BEFORE = new Field("hash before", Type.INTEGER.orNull());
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
        Map<Field, Scalar> ones = new LinkedHashMap<>();
        window.added().forEach(column -> ones.put(column, Scalar.of(sql.integer(1))));
        Relation rows = hashed(node, window.partition(), sql);
        Relation shared = shared(rows, sql);
        Relation sorted = node.narrowed(
                        new Window(window.partition(), window.calls()),
                        List.of(join(JoinType.SEMI, node, rows, shared)),
                        node.columns())
                .then(Store.SCRATCH);
        return union(node, join(JoinType.ANTI, node, rows, shared).then(new Project(ones)), sorted);
    }

    /** The same for an aggregate whose measures all have a value for a row {@code alone}. {@code hold} computes the shared hashes, or declines. */
    public static Optional<Relation> ofAggregate(Relation node, Sql sql, Function<Relation, Optional<Relation>> hold) {
        Aggregate aggregate = (Aggregate) node.operation();
        Map<Field, Scalar> values = new LinkedHashMap<>();
        aggregate
                .measures()
                .forEach((name, measure) -> values.put(
                        new Field(name, measure.type()), measure.alone().orElseThrow()));
        Relation rows = hashed(node, aggregate.keys(), sql);
        return hold.apply(shared(rows, sql))
                .map(shared -> union(
                        node,
                        (isKnownEmpty(shared) ? node.input() : join(JoinType.ANTI, node, rows, shared))
                                .then(new Project(values)),
                        node.over(List.of(join(JoinType.SEMI, node, rows, shared)))));
    }

    /** An engine skips a semi join with no rows, but still hashes each row for an anti join. */
    private static boolean isKnownEmpty(Relation rows) {
        return rows.operation() instanceof Scan scan && scan.input() instanceof ScanInput.View view && view.rows() == 0;
    }

    private static Relation hashed(Relation node, List<String> keys, Sql sql) {
        return node.input()
                .then(
                        new Project(Map.of(HASH, Scalar.of(sql.of(Idiom.HASH, Sql.list(keys, Scalar::hole))))),
                        node.origin());
    }

    /** One machine sorts the hashes three times as quickly as it counts them, but a cluster would sort them in one place. */
    private static Relation shared(Relation hashed, Sql sql) {
        String hash = Scalar.hole(HASH.name());
        if (sql.has(Idiom.SPREAD_BY_RANGE)) {
            return hashed.then(new Aggregate(List.of(HASH.name()), Map.of(SIZE, Measure.count("*"))))
                    .then(new Filter(Scalar.of(Scalar.hole(SIZE) + " > 1")));
        }
        WindowCall lag =
                new WindowCall(Scalar.of("lag(" + hash + ")"), Over.ascending(new Term(hash, HASH.type())), false);
        return hashed.narrowed(
                        new Window(List.of(), Map.of(BEFORE, lag)), List.of(hashed), Set.of(HASH.name(), BEFORE.name()))
                .then(new Filter(Scalar.of(hash + " = " + Scalar.hole(BEFORE.name()))))
                .then(new Aggregate(List.of(HASH.name()), Map.of()));
    }

    private static Relation join(JoinType type, Relation node, Relation hashed, Relation shared) {
        return hashed.narrowed(
                new Join(type, List.of(new Match(HASH.name(), HASH.name(), false)), false),
                List.of(hashed, shared),
                node.input().columns());
    }

    private static Relation union(Relation node, Relation alone, Relation others) {
        Map<Field, List<String>> parts = new LinkedHashMap<>();
        node.fields().forEach(column -> parts.put(column, List.of(column.name(), column.name())));
        return Relation.of(new Union(parts), List.of(alone, others), node.origin());
    }
}
