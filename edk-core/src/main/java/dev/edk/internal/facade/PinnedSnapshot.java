package dev.edk.internal.facade;

import dev.edk.deploy.Cancellation;
import dev.edk.deploy.CommitInfo;
import dev.edk.deploy.Diff;
import dev.edk.deploy.DiffOptions;
import dev.edk.deploy.Exported;
import dev.edk.deploy.QueryResult;
import dev.edk.deploy.RowChange;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Figure;
import dev.edk.dsl.DataType;
import dev.edk.format.Printer;
import dev.edk.internal.apply.Cloning;
import dev.edk.internal.compare.CommitDiff;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.export.RowChanges;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.query.DatabaseExport;
import dev.edk.internal.query.StoredResult;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.read.ErrorWording;
import dev.edk.internal.read.KeyedReads;
import dev.edk.internal.read.RecordReading;
import dev.edk.internal.read.RowDecoding;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.internal.value.Values;
import dev.edk.internal.workspace.place.Places;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.CopyOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Instant;
import java.util.AbstractMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A snapshot, over the reader that pins its commit. */
final class PinnedSnapshot implements Snapshot {
    private final CommitReader reader;
    private final KeyedReads keyed;

    PinnedSnapshot(CommitReader reader, KeyedReads keyed) {
        this.keyed = keyed;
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
    public QueryResult query(String sql, List<?> parameters, Cancellation cancellation) {
        return new ErrorWording(reader.settings())
                .run(() -> new StoredResult(reader, sql, parameters, OptionalLong.empty(), cancellation));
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
        Cloning.copy(reader, Places.at(folder), List.of());
    }

    @Override
    public void cloneTo(String place) {
        Cloning.copy(reader, Places.at(place), List.of());
    }

    @Override
    public Stream<@Nullable Object> values(String stream) {
        StreamType type = type(stream);
        return read(
                stream, new JsonValueReader(type.keyed() ? type.whole().element() : type.value()), StreamRows::entries);
    }

    @Override
    public <T> Stream<T> read(String stream, DataType<?, T> type) {
        RecordReading<T> reading = RecordReading.of(stream, type(stream), type);
        return read(stream, new JsonValueReader(type.type()), rows -> rows.texts(List.of(reading.json(rows))))
                .map(reading::decode);
    }

    @Override
    public <T> Optional<T> get(String stream, DataType<?, T> type, @Nullable Object key) {
        reader.requireOpen();
        return new ErrorWording(reader.settings()).run(() -> keyed.get(reader, stream, type, key));
    }

    @Override
    public <T> Stream<RowChange<T>> changes(String stream, DataType<?, T> type, long commit) {
        try (CommitReader earlier = new ErrorWording(reader.settings())
                .run(() -> new CommitReader(reader.workspace(), reader.engine(), OptionalLong.of(commit)))) {
            return changes(stream, type, earlier);
        }
    }

    @Override
    public <T> Stream<RowChange<T>> changes(String stream, DataType<?, T> type, Snapshot earlier) {
        return changes(stream, type, ((PinnedSnapshot) earlier).reader);
    }

    private <T> Stream<RowChange<T>> changes(String stream, DataType<?, T> type, CommitReader earlier) {
        RecordReading<T> reading = RecordReading.of(stream, type(stream), type);
        CommitReader.Session session = reader.session();
        Supplier<Cursor> pairs = () -> {
            RowChanges changes = session.changesSince(earlier, stream);
            return changes.pairs(reading.json(changes.signed()));
        };
        return RowDecoding.parsed(
                        reader,
                        stream,
                        new JsonValueReader(Type.array(type.type().orNull())),
                        pairs,
                        session::close)
                .map(Values::parts)
                .map(pair -> new RowChange<>(
                        Optional.ofNullable(pair.get(0)).map(reading::decode),
                        Optional.ofNullable(pair.get(1)).map(reading::decode)));
    }

    @Override
    public OptionalLong position(String producer) {
        Long sequence = reader.commit().positions().get(producer);
        return sequence == null ? OptionalLong.empty() : OptionalLong.of(sequence);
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
