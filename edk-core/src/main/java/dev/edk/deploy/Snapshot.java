package dev.edk.deploy;

import dev.edk.diagnostic.Figure;
import dev.edk.dsl.DataType;
import dev.edk.format.Printer;
import dev.edk.type.StreamType;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.CopyOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One commit, pinned. Rows are read from disk as they are asked for, and a view is computed for each read. They come in the order of their
 * stream's {@code orderBy}, and otherwise in key order. It is thread-safe, and a read frees what it holds
 * after its last row, or when its stream or the snapshot is closed.
 */
public interface Snapshot extends AutoCloseable {
    CommitInfo commit();

    /**
     * The Parquet files that hold exactly a stream's rows, for other tools to read. A view has none. Of a stream that was merged, the first
     * call may write a copy into the workspace. Of a workspace in a bucket they are downloads, which last until the snapshot is closed.
     */
    List<Path> files(String stream);

    /** Why a stream is out of date, if a deploy with {@link Options#select} left it so. */
    Optional<String> stale(String stream);

    StreamType type(String stream);

    /** What is said of each of a stream's flat columns, by the author or else by EDK. A column without a description is left out. */
    Map<String, String> descriptions(String stream);

    /** Fails with {@code WEAK_DESCRIPTION} for each column whose description is weak or missing, as {@code materialize --strict} does first. */
    void requireDescriptions(List<String> streams);

    /** Writes a stream as text. */
    Printer.Printed print(String stream, Printer format, OptionalLong limit, Writer out) throws IOException;

    /**
     * The audit figures of a stream's last run. Those that the deploy has not counted are counted now, once, and are "gone" if an external
     * input has changed since.
     */
    List<Figure> figures(String stream);

    /** A stream's steps, their types, its plan and its SQL. */
    List<String> explain(String stream);

    /**
     * Writes streams to a file atomically, in the format of its extension. Each term of the sort is a column, or "column:desc".
     * Only a workbook takes several streams.
     */
    Printer.Printed materialize(List<String> streams, Path file, List<String> sort, Printer csv);

    /**
     * Runs one DuckDB SELECT over the streams, each by its full name or its bare one. It can read nothing else, and writes nothing.
     * Close the result after use.
     */
    default QueryResult query(String sql) {
        return query(sql, new Cancellation());
    }

    /** As {@link #query(String)}, which another thread may stop. */
    default QueryResult query(String sql, Cancellation cancellation) {
        return query(sql, List.of(), cancellation);
    }

    /** As {@link #query(String)}, with a value for each "?", or for "$1", "$2" and so on. A collection is a list, as for "tenant IN ?". */
    default QueryResult query(String sql, List<?> parameters) {
        return query(sql, parameters, new Cancellation());
    }

    QueryResult query(String sql, List<?> parameters, Cancellation cancellation);

    /**
     * The row with a key, as {@link #read} gives it. A key of several columns is a list of their values, or a record with their names. That of a feed without a
     * {@code keyBy} is the row's number.
     */
    <T> Optional<T> get(String stream, DataType<?, T> type, @Nullable Object key);

    /** Each row that differs from an earlier commit's, in key order. That commit must be in the {@link Edk#history}. */
    <T> Stream<RowChange<T>> changes(String stream, DataType<?, T> type, long commit);

    /** The same, since a snapshot of this workspace that is still open, however old it is. */
    <T> Stream<RowChange<T>> changes(String stream, DataType<?, T> type, Snapshot earlier);

    /** The sequence of a producer's last {@link Batch} in this commit. */
    OptionalLong position(String producer);

    /**
     * Writes streams as the tables of a .duckdb file, atomically: with none named, all that have a value. A file that exists is
     * replaced only with {@link StandardCopyOption#REPLACE_EXISTING}.
     */
    Exported export(List<String> streams, Path file, CopyOption... options);

    /** What has changed from this commit to another, which may be of another workspace. It runs within this one's settings. */
    Diff diff(Snapshot after, DiffOptions options);

    /**
     * Makes a workspace of this commit in a new or empty folder. It shares the data files, outlives the original, and publishes to no
     * sink of the original.
     */
    void cloneTo(Path folder);

    /** As the other {@code cloneTo}, into a folder or {@code s3://bucket/prefix}. Files that go to or from a bucket are copied. */
    void cloneTo(String place);

    /** A collection's [key, row] entries, or the one value, with each struct, array or entry as a list. */
    Stream<@Nullable Object> values(String stream);

    /**
     * A collection's rows, or the one value. A record may leave columns out, and may name the key's: "key.size" as
     * {@code keySize}.
     */
    <T> Stream<T> read(String stream, DataType<?, T> type);

    /** A collection's rows with their keys. */
    <K, T> Stream<Map.Entry<K, T>> entries(String stream, DataType<?, K> key, DataType<?, T> row);

    @Override
    void close();
}
