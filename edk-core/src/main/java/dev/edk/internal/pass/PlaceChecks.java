package dev.edk.internal.pass;

import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Trees;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Runs a check within the result's query, which saves a scan, if it is sure to see exactly its own rows there. Engines
 * move filters both up and down, so no step after the check may drop rows, nor the step just before it.
 */
public final class PlaceChecks {
    private PlaceChecks() {}

    /** The numbers of the checks that can run within a query. */
    public static Set<Integer> within(Relation result) {
        Set<Integer> checks = new HashSet<>();
        for (Relation node = result; readsAllRows(node); node = node.input()) {
            if (node.operation() instanceof Guard guard && staysInPlace(node)) {
                guard.check().ifPresent(checks::add);
            }
        }
        return checks;
    }

    private static boolean readsAllRows(Relation node) {
        return node.keepsRows() || node.operation() instanceof Aggregate;
    }

    /** A lookup's guard reads both sides of an outer join, and cannot move below that. */
    private static boolean staysInPlace(Relation guard) {
        Operation below = guard.rowSource().operation();
        return ((Guard) guard.operation()).known().isPresent() || below instanceof Scan || below instanceof Aggregate;
    }

    /** Keeps the guards of these checks, and takes the others as passed. */
    public static List<Relation> apply(List<Relation> roots, Set<Integer> kept) {
        return Trees.rewrite(
                roots,
                (Relation node, List<Relation> inputs) -> node.operation() instanceof Guard guard
                                && guard.check().stream().noneMatch(kept::contains)
                        ? guard.known()
                                .map(known -> inputs.get(0).then(new Filter(known), node.origin()))
                                .orElse(inputs.get(0))
                        : node.over(inputs));
    }
}
