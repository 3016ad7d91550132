package dev.edk.internal.tree;

import dev.edk.internal.tree.Operation.*;
import java.util.List;
import java.util.Optional;

/**
 * How a relation's rows depend on the files of the stream that is read file by file. With {@code file}, each row depends on the one file
 * that this column names. Otherwise the rows mix several files, or do not read that stream at all.
 */
public record FileSplit(boolean readsFiles, Optional<String> file) {
    private static final FileSplit UNRELATED = new FileSplit(false, Optional.empty());
    private static final FileSplit MIXED = new FileSplit(true, Optional.empty());

    static FileSplit of(Operation operation, List<Relation> inputs) {
        if (operation instanceof Scan scan) {
            return new FileSplit(scan.file().isPresent(), scan.file());
        }
        if (inputs.stream().noneMatch(input -> input.split().readsFiles())) {
            return UNRELATED;
        }
        FileSplit first = inputs.get(0).split();
        return first.file().filter(file -> keeps(operation, inputs, file)).isPresent() ? first : MIXED;
    }

    private static boolean keeps(Operation operation, List<Relation> inputs, String file) {
        if (operation instanceof Join join) {
            FileSplit right = inputs.get(1).split();
            return join.type() != JoinType.RIGHT
                    && join.type() != JoinType.FULL
                    && (!right.readsFiles()
                            || join.on().stream()
                                    .anyMatch(match -> match.left().equals(file)
                                            && right.file().equals(Optional.of(match.right()))));
        }
        return operation instanceof Project
                || operation instanceof Filter
                || operation instanceof Guard
                || operation instanceof Unnest
                || operation.equals(Store.SCRATCH)
                || (operation instanceof Aggregate aggregate && aggregate.keys().contains(file));
    }
}
