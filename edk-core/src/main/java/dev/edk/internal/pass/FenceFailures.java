package dev.edk.internal.pass;

import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Trees;
import java.util.List;

/**
 * Stores the rows that a value which can fail is evaluated on. An engine may otherwise move it below a filter or a join, where it fails on
 * rows that it was never meant to see.
 */
public final class FenceFailures {
    private FenceFailures() {}

    public static List<Relation> apply(List<Relation> roots) {
        return Trees.rewrite(
                roots,
                (Relation node, List<Relation> inputs) -> node.canFail()
                                && (node.operation() instanceof Project || node.operation() instanceof Filter)
                                && !isFenced(inputs.get(0))
                        ? node.over(List.of(inputs.get(0).then(Store.SCRATCH)))
                        : node.over(inputs));
    }

    private static boolean isFenced(Relation rows) {
        Relation below = rows;
        while (below.operation() instanceof Project) {
            below = below.input();
        }
        return below.operation() instanceof Scan
                || below.operation() instanceof Store
                || below.operation() instanceof Fold;
    }
}
