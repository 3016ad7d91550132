package dev.edk.internal.change;

import dev.edk.internal.pass.PruneColumns;
import dev.edk.internal.pass.SkipLoneRows;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Operation.Aggregate;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Trees;
import java.util.List;
import java.util.Optional;

/** Finds the wide aggregates of a scan in which nearly every row is a group, and has them {@link SkipLoneRows skip those rows}. */
record LoneGroups(Changes changes) {
    /** With fewer rows, keys or columns, a table of all groups is about as quick as a table of their hashes. */
    private static final long LEAST_ROWS = 1_000_000;

    private static final int LEAST_KEYS = 3;
    private static final int LEAST_COLUMNS = 6;

    /** It pays while there are so many rows for each group that has several. */
    private static final int ROWS_FOR_A_SHARED_GROUP = 20;

    List<Relation> apply(List<Relation> roots) {
        return Trees.rewrite(
                roots,
                (Relation node, List<Relation> inputs) -> Optional.of(node)
                        .filter(any -> node.operation() instanceof Aggregate aggregate
                                && canSplit(node, aggregate)
                                && mayPay(node, aggregate))
                        .flatMap(any -> SkipLoneRows.ofAggregate(node, changes.sql, this::holdIfFew))
                        .orElseGet(() -> node.over(inputs)));
    }

    /** The input is read three times. */
    private static boolean canSplit(Relation node, Aggregate aggregate) {
        return aggregate.measures().values().stream()
                        .allMatch(measure -> measure.alone().isPresent())
                && Trees.inputsFirst(node.inputs()).stream()
                        .map(Relation::operation)
                        .allMatch(each -> each instanceof Operation.Scan || each instanceof Operation.Project);
    }

    /** Tests reach it with little data. */
    private boolean mayPay(Relation node, Aggregate aggregate) {
        return aggregate.keys().size() >= LEAST_KEYS
                && aggregate.keys().size() + aggregate.measures().size() >= LEAST_COLUMNS
                && (changes.sizes.always()
                        || (changes.rowsOf(node) >= LEAST_ROWS
                                && changes.groupCount.sawNoRepeat(node.input(), aggregate.keys())));
    }

    /** This runs before the pipeline's checks, so it leaves alone the keys that can fail. */
    private Optional<Relation> holdIfFew(Relation sharedHashes) {
        Relation query = PruneColumns.apply(List.of(sharedHashes)).get(0);
        long most = changes.sizes.always() ? Long.MAX_VALUE : changes.rowsOf(query) / ROWS_FOR_A_SHARED_GROUP;
        return Optional.of(query)
                .filter(any -> Trees.inputsFirst(List.of(query)).stream().noneMatch(Relation::canFail))
                .map(any -> changes.store.hold(query, most))
                .filter(held -> changes.rowsOf(held) <= most);
    }
}
