package dev.edk.internal.render;

import dev.edk.internal.sql.Folding;

/** What an engine does before a query can run. Each task leaves a view. */
public sealed interface Task {
    /** Names the files of a stream. {@code batched} asks for each row's batch too. */
    record Scan(String view, String stream, boolean batched) implements Task {}

    /** Runs a query into scratch files. */
    record Store(String view, String sql) implements Task {}

    /** Folds the groups of a query in Java, into scratch files. See {@link Folding}. */
    record Fold(String view, String sql, Folding folding) implements Task {}
}
