package dev.edk.internal.facade;

import dev.edk.deploy.Cancellation;
import dev.edk.deploy.CommitInfo;
import dev.edk.deploy.Diff;
import dev.edk.deploy.DiffOptions;
import dev.edk.deploy.Exported;
import dev.edk.deploy.QueryResult;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Figure;
import dev.edk.dsl.DataType;
import dev.edk.format.Printer;
import dev.edk.internal.apply.Cloning;
import dev.edk.internal.compare.CommitDiff;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.query.DatabaseExport;
import dev.edk.internal.query.StoredResult;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.read.ErrorWording;
import dev.edk.internal.read.RowDecoding;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.internal.value.Values;
import dev.edk.internal.workspace.Disk;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.CopyOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A snapshot, over the reader that pins its commit. */
final class PinnedSnapshot implements Snapshot {
    private final CommitReader reader;

    PinnedSnapshot(CommitReader reader) {
        this.reader = reader;
    }

    @Override
    public CommitInfo commit() {
        return info(reader.commit());
    }

    @Override
    public List<Path> files(String stream) {
        return reader.files(stream);
    }

    @Override
    public Optional<String> stale(String stream) {
        return reader.commit().stream(stream).stale();
    }

    @Override
    public StreamType type(String stream) {
        return reader.type(stream);
    }

    @Override
    public Map<String, String> descriptions(String stream) {
        return reader.descriptions(stream);
    }

    @Override
    public void requireDescriptions(List<String> streams) {
        reader.requireDescriptions(streams);
    }

    @Override
    public Printer.Printed print(String stream, Printer format, OptionalLong limit, Writer out) throws IOException {
        return reader.print(stream, format, limit, out);
    }

    @Override
    public List<Figure> figures(String stream) {
        return reader.figures(stream);
    }

    @Override
    public List<String> explain(String stream) {
        return reader.explain(stream);
    }

    @Override
    public Printer.Printed materialize(List<String> streams, Path file, List<String> sort, Printer csv) {
        return reader.materialize(streams, file, sort, csv, StandardCopyOption.REPLACE_EXISTING);
    }

    @Override
    public QueryResult query(String sql, Cancellation cancellation) {
        return new ErrorWording(reader.settings())
                .run(() -> new StoredResult(reader, sql, OptionalLong.empty(), cancellation));
    }

    @Override
    public Exported export(List<String> streams, Path file, CopyOption... options) {
        return new ErrorWording(reader.settings())
                .run(() -> new DatabaseExport(reader, new Cancellation()).write(streams, file, options));
    }

    @Override
    public Diff diff(Snapshot after, DiffOptions options) {
        return new CommitDiff(reader, ((PinnedSnapshot) after).reader, options).run();
    }

    @Override
    public void cloneTo(Path folder) {
        Cloning.copy(reader, new Workspace(folder, Disk.REAL));
    }

    @Override
    public Stream<@Nullable Object> values(String stream) {
        StreamType type = type(stream);
        return read(
                stream, new JsonValueReader(type.keyed() ? type.whole().element() : type.value()), StreamRows::entries);
    }

    @Override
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
            RowDecoding.requireColumns(stream, type, columns);
        }
        List<String> names = columns.stream().map(Field::name).toList();
        Function<StreamRows, Cursor> query = stored.keyed() ? rows -> rows.objects(names) : StreamRows::entries;
        return read(stream, new JsonValueReader(type.type()), query)
                .map(value -> RowDecoding.decoding(stream, () -> type.decode(value)));
    }

    @Override
    public <K, T> Stream<Map.Entry<K, T>> entries(String stream, DataType<?, K> key, DataType<?, T> row) {
        RowDecoding.requireColumns(stream, row, type(stream).columns());
        Type pair = Type.dict(key.type(), row.type()).element();
        return read(stream, new JsonValueReader(pair), StreamRows::entries)
                .map(Values::parts)
                .map(entry -> RowDecoding.decoding(
                        stream,
                        () -> new AbstractMap.SimpleImmutableEntry<>(
                                key.decode(entry.get(0)), row.decode(entry.get(1)))));
    }

    private Stream<@Nullable Object> read(String stream, JsonValueReader parser, Function<StreamRows, Cursor> query) {
        CommitReader.Session session = reader.session();
        return RowDecoding.parsed(reader, stream, parser, () -> query.apply(session.rows(stream)), session::close);
    }

    @Override
    public void close() {
        reader.close();
    }

    static CommitInfo info(Commit commit) {
        return new CommitInfo(
                commit.number(),
                Optional.of(commit.time()).filter(time -> !time.isEmpty()).map(Instant::parse),
                commit.reason(),
                commit.damaged(),
                commit.streams().stream().map(StoredStream::name).toList(),
                commit.provenance());
    }
}
