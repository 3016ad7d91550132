package dev.edk.internal.tree;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Walks and rewrites trees whose nodes may be shared, visiting each node once. */
public final class Trees {
    private Trees() {}

    /** Every node, each after its inputs. */
    public static List<Relation> inputsFirst(List<Relation> roots) {
        Set<Relation> done = new LinkedHashSet<>();
        Deque<Relation> path = new ArrayDeque<>();
        for (Relation root : roots) {
            path.push(root);
            while (!path.isEmpty()) {
                path.element().inputs().stream()
                        .filter(input -> !done.contains(input))
                        .findFirst()
                        .ifPresentOrElse(path::push, () -> done.add(path.pop()));
            }
        }
        return List.copyOf(done);
    }

    /** Every node, each before its inputs. */
    public static List<Relation> inputsLast(List<Relation> roots) {
        List<Relation> nodes = new ArrayList<>(inputsFirst(roots));
        Collections.reverse(nodes);
        return nodes;
    }

    /** Gives each root's result. The rule gets a node and the results of its inputs. */
    public static <T> List<T> rewrite(List<Relation> roots, BiFunction<Relation, List<T>, T> rule) {
        Map<Relation, T> results = new HashMap<>();
        Function<List<Relation>, List<T>> of = nodes ->
                nodes.stream().map(node -> requireNonNull(results.get(node))).toList();
        inputsFirst(roots).forEach(node -> results.put(node, rule.apply(node, of.apply(node.inputs()))));
        return of.apply(roots);
    }
}
