package dev.edk.internal.pass;

import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Origin;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Scalar;
import dev.edk.internal.tree.Trees;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;

/**
 * Moves each value that can fail up to where it is first read, and each condition that can fail above those that cannot. So a row that is
 * dropped anyway fails nothing, whatever is stored on the way.
 */
public final class DeferFailures {
    private DeferFailures() {}

    /** A column, or without a name a condition, that is not evaluated yet. */
    private record Postponed(Optional<Field> column, Scalar value, Origin origin) {
        Optional<String> name() {
            return column.map(Field::name);
        }
    }

    /** Rows, and in their order what is still to be evaluated on them. */
    private record Deferred(Relation rows, List<Postponed> postponed) {
        boolean waitsFor(Scalar value) {
            List<String> read = value.columns();
            return value.canFail()
                    || postponed.stream()
                            .anyMatch(each -> each.name().filter(read::contains).isPresent());
        }

        Deferred with(Relation other, List<Postponed> more) {
            return new Deferred(other, Lists.concat(postponed, more));
        }

        /** Applies the conditions, and then evaluates the wanted columns. */
        Deferred settled(Collection<String> wanted) {
            for (Postponed each : postponed) {
                if (each.name().isEmpty()) {
                    Deferred ready = evaluating(each.value().columns());
                    return new Deferred(
                                    ready.rows().then(new Filter(each.value()), each.origin()),
                                    ready.postponed().stream()
                                            .filter(other -> !other.equals(each))
                                            .toList())
                            .settled(wanted);
                }
            }
            return evaluating(wanted);
        }

        private Deferred evaluating(Collection<String> wanted) {
            Set<String> needed = new HashSet<>(wanted);
            for (int i = postponed.size() - 1; i >= 0; i--) {
                if (postponed.get(i).name().filter(needed::contains).isPresent()) {
                    needed.addAll(postponed.get(i).value().columns());
                }
            }
            Relation result = rows;
            Map<Field, Scalar> batch = new LinkedHashMap<>();
            Origin origin = rows.origin();
            List<Postponed> left = new ArrayList<>();
            for (Postponed each : postponed) {
                if (each.name().filter(needed::contains).isEmpty()) {
                    left.add(each);
                    continue;
                }
                if (batch.keySet().stream()
                        .map(Field::name)
                        .anyMatch(each.value().columns()::contains)) {
                    result = result.then(new Project(batch), origin);
                    batch = new LinkedHashMap<>();
                }
                batch.put(each.column().orElseThrow(), each.value());
                origin = each.origin();
            }
            return new Deferred(batch.isEmpty() ? result : result.then(new Project(batch), origin), left);
        }

        List<String> names() {
            return postponed.stream().flatMap(each -> each.name().stream()).toList();
        }
    }

    public static List<Relation> apply(List<Relation> roots) {
        // Readers that settle the same things share the result, so that it can be stored once.
        Map<List<Object>, Deferred> shared = new HashMap<>();
        BiFunction<Deferred, List<String>, Deferred> settle = (input, wanted) -> shared.computeIfAbsent(
                List.of(input, input.names().stream().filter(wanted::contains).toList()), key -> input.settled(wanted));
        return Trees.rewrite(roots, (Relation node, List<Deferred> inputs) -> defer(node, inputs, settle)).stream()
                .map(Deferred::rows)
                .toList();
    }

    private static Deferred defer(
            Relation node, List<Deferred> inputs, BiFunction<Deferred, List<String>, Deferred> settle) {
        Operation operation = node.operation();
        if (operation instanceof Project project) {
            Deferred input = inputs.get(0);
            Map<Field, Scalar> now = new LinkedHashMap<>();
            List<Postponed> later = new ArrayList<>();
            project.values().forEach((name, value) -> {
                if (input.waitsFor(value)) {
                    later.add(new Postponed(Optional.of(name), value, node.origin()));
                } else {
                    now.put(name, value);
                }
            });
            return input.with(now.isEmpty() ? input.rows() : input.rows().then(new Project(now), node.origin()), later);
        }
        if (operation instanceof Filter filter) {
            Deferred input = inputs.get(0);
            return input.waitsFor(filter.condition())
                    ? input.with(
                            input.rows(), List.of(new Postponed(Optional.empty(), filter.condition(), node.origin())))
                    : input.with(node.over(List.of(input.rows())), List.of());
        }
        List<String> read = operation.columnsRead().toList();
        boolean passesOn = passesOn(operation);
        List<Deferred> ready = new ArrayList<>();
        for (int i = 0; i < inputs.size(); i++) {
            boolean needsAll = operation instanceof Join && (i > 0 || !passesOn);
            ready.add(settle.apply(inputs.get(i), needsAll ? inputs.get(i).names() : read));
        }
        return new Deferred(
                node.over(ready.stream().map(Deferred::rows).toList()),
                passesOn ? ready.get(0).postponed() : List.of());
    }

    /** Whether each row that comes out has the columns of a row of the first input, unchanged. */
    private static boolean passesOn(Operation operation) {
        return operation instanceof Guard
                || operation instanceof Window
                || operation instanceof Operation.Spread
                || operation instanceof Unnest
                || operation instanceof Limit
                || operation instanceof Store
                || (operation instanceof Join join && !join.keepsUnmatchedRight());
    }
}
