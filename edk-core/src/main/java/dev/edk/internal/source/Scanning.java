package dev.edk.internal.source;

import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Where a stored source is scanned: into a view of an engine. {@code needed} tests the parts that the reader may want. */
public record Scanning(
        Workspace workspace,
        Path base,
        Engine engine,
        String view,
        Predicate<String> needed,
        Supplier<DuckDb> local,
        Supplier<Path> scratch) {
    /** Scans rows that are in the workspace's own files. */
    public void ownFiles(StoredStream stored) {
        new StoredRows(workspace, engine).scan(view, stored);
    }
}
