package dev.edk.internal.source;

import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.pipeline.failing.FailingRowsSql;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;

/**
 * A search for the lines of a stored source's failing rows. {@code wanted} is a query of those rows, with the three columns of their
 * origin that {@link FailingRowsSql} names, and {@code origins} lists their files. The search adds to {@code found} files of the same
 * columns, with "shown" and "line" after them.
 */
public record LineSearch(StoredStream stored, String wanted, Set<String> origins, DuckDb engine, List<Path> found) {}
