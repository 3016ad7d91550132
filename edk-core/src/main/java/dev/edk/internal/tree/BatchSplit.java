package dev.edk.internal.tree;

import java.util.List;
import java.util.Optional;

/**
 * How a relation's rows depend on the batches of an input. With {@code batch}, each row depends on the one batch that this column names.
 * Otherwise the rows mix several batches, or come of none.
 */
public record BatchSplit(boolean readsBatches, Optional<String> batch) {
    private static final BatchSplit UNRELATED = new BatchSplit(false, Optional.empty());
    private static final BatchSplit MIXED = new BatchSplit(true, Optional.empty());

    static BatchSplit of(Operation operation, List<Relation> inputs) {
        if (operation instanceof Operation.ByBatch mark) {
            return new BatchSplit(true, Optional.of(mark.batch()));
        }
        if (inputs.stream().noneMatch(input -> input.split().readsBatches())) {
            return UNRELATED;
        }
        BatchSplit first = inputs.get(0).split();
        return first.batch().filter(batch -> keeps(operation, inputs, batch)).isPresent() ? first : MIXED;
    }

    private static boolean keeps(Operation operation, List<Relation> inputs, String batch) {
        if (operation instanceof Operation.Join join) {
            BatchSplit right = inputs.get(1).split();
            return !join.keepsUnmatchedRight()
                    && (!right.readsBatches()
                            || join.on().stream()
                                    .anyMatch(match -> match.left().equals(batch)
                                            && right.batch().equals(Optional.of(match.right()))));
        }
        return operation instanceof Operation.Project
                || operation instanceof Operation.Filter
                || operation instanceof Operation.Guard
                || operation instanceof Operation.Unnest
                || operation instanceof Operation.Store
                || (operation instanceof Operation.Aggregate aggregate
                        && aggregate.keys().contains(batch));
    }
}
