package dev.edk.internal.pass;

import dev.edk.internal.tree.Relation;
import java.util.List;

/** The order of the passes that every query goes through. */
public final class Passes {
    private Passes() {}

    /**
     * Runs after {@link PlaceChecks}. {@code blaming} keeps an engine from evaluating an expression that can fail on
     * rows that its step never sees.
     */
    public static List<Relation> simplify(List<Relation> roots, boolean blaming) {
        List<Relation> deferred = DeferFailures.apply(roots);
        List<Relation> pruned = PruneColumns.apply(deferred);
        return blaming ? FenceFailures.apply(pruned) : pruned;
    }
}
