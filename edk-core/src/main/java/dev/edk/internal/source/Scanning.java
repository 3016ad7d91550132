package dev.edk.internal.source;

import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Where a stored source is scanned: into a view of an engine. {@code needed} tests the parts that the reader may want, and {@code scanned}
 * holds what earlier scans of the command have left, by their stream's fingerprint.
 */
public record Scanning(
        Workspace workspace,
        Path base,
        Engine engine,
        String view,
        Predicate<String> needed,
        Supplier<DuckDb> local,
        Supplier<Path> scratch,
        Map<String, Object> scanned) {
    /** Scans rows that are in the workspace's own files. */
    public void ownFiles(StoredStream stored) {
        new StoredRows(workspace, engine).scan(view, stored);
    }

    /** Keeps the value that the command's first scan of a stream passes, and gives that to every later scan. */
    public <T> T first(StoredStream stored, Class<T> kind, T offered) {
        return kind.cast(scanned.computeIfAbsent(stored.identity().fingerprint(), key -> offered));
    }
}
