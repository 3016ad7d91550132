package dev.edk.internal.change;

import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.Project;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.Trees;
import dev.edk.type.Field;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.LongFunction;
import java.util.function.LongUnaryOperator;

/**
 * Estimates from the first rows of the scans whether an aggregate has far fewer groups than rows. Only then is a state for each group
 * cheap to write, and a touched group dear to recompute. A wrong answer costs time and nothing else.
 */
final class GroupCount {
    private static final long SAMPLE = 30_000;
    private static final long ROWS_IN_A_GROUP = 16;

    private final Changes changes;

    /** The inputs and keys in whose first rows no key came twice. */
    private final Set<Grouping> unrepeated = new HashSet<>();

    private record Grouping(Relation input, List<String> keys) {}

    GroupCount(Changes changes) {
        this.changes = changes;
    }

    boolean isLow(Relation input, List<String> keys) {
        if (sample(input, Set.copyOf(keys), SAMPLE).isPresent()) {
            return isLowInScan(input, keys);
        }
        return keys.stream()
                .allMatch(key -> sample(input, Set.of(key), SAMPLE).isPresent()
                        ? isLowInScan(input, List.of(key))
                        : Trees.inputsFirst(List.of(input)).stream()
                                .noneMatch(node -> node.operation() instanceof Operation.Window));
    }

    private boolean isLowInScan(Relation input, List<String> columns) {
        LongFunction<Relation> first =
                size -> sample(input, Set.copyOf(columns), size).orElseThrow();
        return isLow(
                size -> {
                    long count = count(first.apply(size), columns);
                    if (count == 2 * SAMPLE) {
                        unrepeated.add(new Grouping(input, columns));
                    }
                    return count;
                },
                changes.rowsOf(first.apply(SAMPLE)),
                changes.rowsOf(input));
    }

    /** Whether {@link #isLow} has been asked, and has seen each row in a group of its own. */
    boolean sawNoRepeat(Relation input, List<String> keys) {
        return unrepeated.contains(new Grouping(input, keys));
    }

    /** Values that are scattered recur between two samples, the more the fewer there are. Values that are sorted grow with the rows that are scanned. */
    static boolean isLow(LongUnaryOperator distinctInFirst, long scanned, long rows) {
        if (scanned * ROWS_IN_A_GROUP <= rows) {
            return true;
        }
        double both = (double) distinctInFirst.applyAsLong(2 * SAMPLE);
        if (both * Math.max(1, scanned / (2.0 * SAMPLE)) * ROWS_IN_A_GROUP <= rows) {
            return true;
        }
        // Where no value recurs in both samples, none does in the first.
        double one = both == 2 * SAMPLE ? SAMPLE : (double) distinctInFirst.applyAsLong(SAMPLE);
        return one * one * ROWS_IN_A_GROUP <= (2 * one - both) * rows;
    }

    private long count(Relation sample, List<String> columns) {
        return changes.store.estimate(Bags.distinct(sample, columns)).orElse(0);
    }

    /** Some columns as computed from the first rows of one scan, with no regard to filters and joins. */
    private static Optional<Relation> sample(Relation node, Set<String> columns, long size) {
        Operation operation = node.operation();
        if (operation instanceof Operation.Scan) {
            return Optional.of(node.then(new Operation.Limit(List.of(), size)));
        }
        Map<Field, Scalar> values =
                new LinkedHashMap<>(operation instanceof Project project ? project.values() : Map.of());
        if (operation instanceof Operation.Union union) {
            union.parts().forEach((column, parts) -> values.put(column, Scalar.column(parts.get(0))));
        }
        values.keySet().removeIf(column -> !columns.contains(column.name()));
        Set<String> below = new HashSet<>(columns);
        values.forEach((column, value) -> below.remove(column.name()));
        boolean unnests = operation instanceof Operation.Unnest
                && below.removeAll(operation.added().stream().map(Field::name).toList());
        (unnests ? operation.reads() : values.values()).forEach(value -> below.addAll(value.columns()));

        return node.inputs().stream()
                .filter(input -> input.columns().containsAll(below))
                .findFirst()
                .flatMap(input -> sample(input, below, size))
                .map(rows -> unnests ? rows.then(operation) : values.isEmpty() ? rows : rows.then(new Project(values)));
    }
}
