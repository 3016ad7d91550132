package dev.edk.internal.render;

import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.ScanInput;

/** What an engine does before a query can run. Each task leaves a view. */
public sealed interface Task {

    record Scan(String view, ScanInput input) implements Task {}

    /** Runs a query into scratch files. */
    record Store(String view, String sql) implements Task {}

    /** Folds the groups of a query in Java, into scratch files. See {@code Folding}. */
    record Fold(String view, String sql, Operation.CustomFold code) implements Task {}
}
