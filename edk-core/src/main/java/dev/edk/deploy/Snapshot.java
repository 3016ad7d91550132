package dev.edk.deploy;

import dev.edk.diagnostic.Figure;
import dev.edk.dsl.DataType;
import dev.edk.format.Printer;
import dev.edk.internal.deploy.apply.Cloning;
import dev.edk.internal.deploy.compare.CommitDiff;
import dev.edk.internal.deploy.query.Answer;
import dev.edk.internal.deploy.query.DatabaseExport;
import dev.edk.internal.deploy.read.CommitReader;
import dev.edk.internal.deploy.read.Wording;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.format.export.StreamRows;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.internal.value.Values;
import dev.edk.internal.workspace.Disk;
import dev.edk.internal.workspace.Workspace;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.CopyOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One commit, pinned. Rows are read from disk as they are asked for, and a view is computed for each read. They come in the order of their
 * stream's {@code orderBy}, and otherwise in key order. It is thread-safe, and each read has its own engine, which is freed
 * after its last row, or when its stream or the snapshot is closed.
 */
public final class Snapshot implements AutoCloseable {
    private final CommitReader reader;

    Snapshot(CommitReader reader) {
        this.reader = reader;
    }

    public CommitInfo commit() {
        return CommitInfo.of(reader.commit());
    }

    /** The Parquet files that hold a stream, for other tools to read. A view has none. */
    public List<Path> files(String stream) {
        return reader.files(stream);
    }

    /** Why a stream is out of date, if a deploy with {@link Options#select} left it so. */
    public Optional<String> stale(String stream) {
        return reader.commit().stream(stream).stale();
    }

    public StreamType type(String stream) {
        return reader.type(stream);
    }

    /** What is said of each of a stream's flat columns, by the author or else by EDK. A column without a description is left out. */
    public Map<String, String> descriptions(String stream) {
        return reader.descriptions(stream);
    }

    /** Fails with {@code WEAK_DESCRIPTION} for each column whose description is weak or missing, as {@code materialize --strict} does first. */
    public void requireDescriptions(List<String> streams) {
        reader.requireDescriptions(streams);
    }

    /** Writes a stream as text. */
    public Printer.Printed print(String stream, Printer format, OptionalLong limit, Writer out) throws IOException {
        return reader.print(stream, format, limit, out);
    }

    /**
     * The audit figures of a stream's last run. Those that the deploy has not counted are counted now, once, and are "gone" if an external
     * input has changed since.
     */
    public List<Figure> figures(String stream) {
        return reader.figures(stream);
    }

    /** A stream's steps, their types, its plan and its SQL. */
    public List<String> explain(String stream) {
        return reader.explain(stream);
    }

    /**
     * Writes streams to a file atomically, in the format of its extension. Each term of the sort is a column, or "column:desc".
     * Only a workbook takes several streams.
     */
    public Printer.Printed materialize(List<String> streams, Path file, List<String> sort, Printer csv) {
        return reader.materialize(streams, file, sort, csv);
    }

    /**
     * Runs one DuckDB SELECT over the streams, each by its full name or its bare one. It can read nothing else, and writes nothing.
     * Close the result after use.
     */
    public QueryResult query(String sql) {
        return query(sql, new Cancellation());
    }

    /** As {@link #query(String)}, which another thread may stop. */
    public QueryResult query(String sql, Cancellation cancellation) {
        return new Wording(reader.settings())
                .of(() -> new QueryResult(new Answer(reader, sql, OptionalLong.empty(), cancellation)));
    }

    /**
     * Writes streams as the tables of a .duckdb file, atomically: with none named, all that have a value. A file that exists is
     * replaced only with {@link StandardCopyOption#REPLACE_EXISTING}.
     */
    public Exported export(List<String> streams, Path file, CopyOption... options) {
        return new Wording(reader.settings())
                .of(() -> new DatabaseExport(reader, new Cancellation()).write(streams, file, options));
    }

    /** What has changed from this commit to another, which may be of another workspace. It runs within this one's settings. */
    public Diff diff(Snapshot after, DiffOptions options) {
        return new CommitDiff(reader, after.reader, options).run();
    }

    /**
     * Makes a workspace of this commit in a new or empty folder. It shares the data files, outlives the original, and publishes to no
     * sink of the original.
     */
    public void cloneTo(Path folder) {
        Cloning.copy(reader, new Workspace(folder, Disk.REAL));
    }

    /** A collection's [key, row] entries, or the one value, with each struct, array or entry as a list. */
    public Stream<@Nullable Object> values(String stream) {
        StreamType type = type(stream);
        return read(
                stream, new JsonValueReader(type.keyed() ? type.whole().element() : type.value()), StreamRows::entries);
    }

    /**
     * A collection's rows, or the one value. A record may leave columns out, and may name the key's: "key.size" as
     * {@code keySize}.
     */
    public <T> Stream<T> read(String stream, DataType<?, T> type) {
        StreamType stored = type(stream);
        List<Field> columns = new ArrayList<>(stored.flatColumns());
        int keyColumns = stored.shownKeyColumns(Map.of()).size();
        for (int i = 0; i < keyColumns; i++) {
            Field flat = columns.get(i);
            if (!type.type().names().contains(flat.name())) {
                columns.set(i, new Field(flat.name().replace('.', '_'), flat.type()));
            }
        }
        if (stored.keyed() || stored.compound()) {
            Records.requireColumns(stream, type, columns);
        }
        return read(
                        stream,
                        new JsonValueReader(type.type()),
                        stored.keyed()
                                ? rows -> rows.objects(
                                        columns.stream().map(Field::name).toList())
                                : StreamRows::entries)
                .map(value -> Records.decoding(stream, () -> type.decode(value)));
    }

    /** A collection's rows with their keys. */
    public <K, T> Stream<Map.Entry<K, T>> entries(String stream, DataType<?, K> key, DataType<?, T> row) {
        Records.requireColumns(stream, row, type(stream).columns());
        return read(
                        stream,
                        new JsonValueReader(Type.dict(key.type(), row.type()).element()),
                        StreamRows::entries)
                .map(Values::parts)
                .map(entry -> Records.decoding(
                        stream,
                        () -> new AbstractMap.SimpleImmutableEntry<>(
                                key.decode(entry.get(0)), row.decode(entry.get(1)))));
    }

    private Stream<@Nullable Object> read(String stream, JsonValueReader parser, Function<StreamRows, Cursor> query) {
        CommitReader.Session session = reader.session();
        return Records.parsed(reader, stream, parser, () -> query.apply(session.rows(stream)), session::close);
    }

    @Override
    public void close() {
        reader.close();
    }
}
