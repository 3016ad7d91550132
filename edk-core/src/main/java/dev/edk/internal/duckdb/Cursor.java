package dev.edk.internal.duckdb;

import static java.util.Objects.requireNonNull;

import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.IntStream;
import org.duckdb.DuckDBChunkedResult;
import org.duckdb.DuckDBDataChunkReader;
import org.jspecify.annotations.Nullable;

/** The rows of a query whose columns are all text, fetched a chunk at a time. */
public final class Cursor implements AutoCloseable {
    private final DuckDb engine;
    private final PreparedStatement statement;
    private final DuckDBChunkedResult result;
    private @Nullable DuckDBDataChunkReader chunk;
    private long row;

    Cursor(DuckDb engine, PreparedStatement statement, DuckDBChunkedResult result) {
        this.engine = engine;
        this.statement = statement;
        this.result = result;
    }

    /** Moves to the next row, if there is one. */
    public boolean next() {
        row++;
        while (chunk == null || row >= chunk.rowCount()) {
            engine.checkCancelled();
            try {
                if (!result.nextChunk()) {
                    return false;
                }
            } catch (RuntimeException e) {
                throw engine.failure(e);
            }
            chunk = result.chunk();
            row = 0;
        }
        return true;
    }

    public @Nullable String get(int column) {
        var values = requireNonNull(chunk).vector(column);
        return values.isNull(row) ? null : values.getString(row);
    }

    public String text(int column) {
        return requireNonNull(get(column));
    }

    public List<@Nullable String> row() {
        return IntStream.range(0, (int) requireNonNull(chunk).columnCount())
                .mapToObj(this::get)
                .toList();
    }

    @Override
    public void close() {
        try (statement) {
            result.close();
        } catch (SQLException e) {
            throw engine.failure(e);
        }
    }
}
