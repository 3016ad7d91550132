package dev.edk.internal.pass;

import dev.edk.internal.tree.Relation;
import java.util.List;

/** The order of the passes that every query goes through. */
public final class Passes {
    private Passes() {}

    /** For roots whose checks are placed. {@code blaming} makes every failure one that the author's steps really meet. */
    public static List<Relation> simplify(List<Relation> roots, boolean blaming) {
        List<Relation> deferred = DeferFailures.apply(roots);
        List<Relation> pruned = PruneColumns.apply(deferred);
        return blaming ? FenceFailures.apply(pruned) : pruned;
    }
}
