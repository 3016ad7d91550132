package dev.edk.internal.pass;

import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.ColumnNames;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Origin;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.Trees;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Splits each aggregate over batches that can merge into partial results by batch, which are kept, and their merge. */
public final class AggregateByBatch {
    private AggregateByBatch() {}

    public static List<Relation> apply(List<Relation> roots, ColumnNames names) {
        return Trees.rewrite(roots, (Relation node, List<Relation> inputs) -> {
            Optional<String> batch =
                    inputs.stream().findFirst().flatMap(input -> input.split().batch());
            return node.operation() instanceof Operation.Aggregate aggregate
                            && batch.isPresent()
                            && !aggregate.keys().contains(batch.get())
                            && aggregate.measures().values().stream().allMatch(Measure::merges)
                    ? inTwoLevels(inputs.get(0), aggregate, batch.get(), names, node.origin())
                    : node.over(inputs);
        });
    }

    private static Relation inTwoLevels(
            Relation rows, Operation.Aggregate aggregate, String batch, ColumnNames names, Origin origin) {
        Map<String, String> columns = new HashMap<>();
        Map<String, Measure> partials = new LinkedHashMap<>();
        Map<String, Measure> wholes = new LinkedHashMap<>();
        aggregate.measures().forEach((name, measure) -> {
            List<String> stored = new ArrayList<>();
            for (Term partial : measure.partials()) {
                String column = columns.computeIfAbsent(partial.sql(), template -> names.fresh(name + "_part"));
                partials.put(column, Measure.indivisible(partial, partial.type()));
                stored.add(Scalar.hole(column));
            }
            wholes.put(name, Measure.indivisible(Sql.fill(measure.combine(), stored.toArray()), measure.type()));
        });
        return rows.then(
                        new Operation.Aggregate(
                                Stream.concat(Stream.of(batch), aggregate.keys().stream())
                                        .toList(),
                                partials),
                        origin)
                .then(new Operation.Keep(Optional.of(batch), Optional.empty()))
                .then(new Operation.Aggregate(aggregate.keys(), wholes));
    }
}
