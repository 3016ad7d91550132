package dev.edk.internal.pass;

import dev.edk.internal.sql.Sql;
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

    /** The last passes, which ready queries that run in this order for the renderer. */
    public static List<Relation> finish(List<Relation> roots, Sql sql) {
        return ChooseStores.apply(ExpandLatest.apply(roots, sql));
    }
}
