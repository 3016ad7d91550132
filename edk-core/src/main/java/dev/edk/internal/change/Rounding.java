package dev.edk.internal.change;

import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.Aggregate;
import dev.edk.internal.tree.Operation.Output;
import dev.edk.internal.tree.Operation.Project;
import dev.edk.internal.tree.Operation.Window;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Field;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Knows the columns that come from adding up floats, whose last bits may differ when they are computed again. The rows that left can
 * be told by their other columns only.
 */
final class Rounding {

    private final Map<Relation, Set<String>> found = new HashMap<>();

    Set<String> of(Relation node) {
        Set<String> known = found.get(node);
        if (known == null) {
            known = find(node);
            found.put(node, known);
        }
        return known;
    }

    private Set<String> ofInputs(Relation node) {
        Set<String> columns = new HashSet<>();
        for (Relation input : node.inputs()) {
            columns.addAll(of(input));
        }
        return columns;
    }

    private Set<String> find(Relation node) {
        Operation operation = node.operation();
        Set<String> below = ofInputs(node);
        Set<String> columns = new HashSet<>(below);
        Map<Field, Scalar> values = operation instanceof Project project
                ? project.values()
                : operation instanceof Output output ? output.values() : Map.of();
        if (operation instanceof Output) {
            columns.clear();
        }
        values.forEach((column, value) -> {
            if (!Collections.disjoint(value.columns(), below)) {
                columns.add(column.name());
            }
        });
        // Any other operation is not looked into: all that it makes counts, if it reads or makes one such column.
        if (values.isEmpty() && (rounds(operation) || operation.columnsRead().anyMatch(below::contains))) {
            node.columns().stream()
                    .filter(column -> node.inputs().stream()
                            .noneMatch(input -> input.columns().contains(column)))
                    .forEach(columns::add);
        }
        columns.retainAll(node.columns());
        return columns;
    }

    private static boolean rounds(Operation operation) {
        return (operation instanceof Aggregate aggregate
                        && aggregate.measures().values().stream().anyMatch(Measure::rounds))
                || (operation instanceof Window window
                        && window.calls().values().stream().anyMatch(Operation.WindowCall::rounds));
    }

    /** Whether such a column decides which rows a node gives, so that those which left cannot be told at all. */
    boolean decides(Relation node) {
        Operation operation = node.operation();
        if (operation instanceof Project
                || operation instanceof Output
                || operation instanceof Operation.Guard
                || operation instanceof Operation.Union) {
            return false;
        }
        Stream<String> deciding = operation instanceof Aggregate aggregate
                ? aggregate.keys().stream()
                : operation instanceof Window window ? window.partition().stream() : operation.columnsRead();
        return deciding.anyMatch(ofInputs(node)::contains);
    }
}
