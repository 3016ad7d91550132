package dev.edk.deploy;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Text;
import dev.edk.dsl.DataType;
import dev.edk.engine.Settings;
import dev.edk.format.Printer;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.format.export.Draft;
import dev.edk.internal.format.export.Export;
import dev.edk.internal.format.export.StreamRows;
import dev.edk.internal.format.export.TextTable;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.TemplateJson;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.step.SortKey;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.Headers;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.internal.value.Values;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Figure;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Path;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** One commit, pinned. Rows are read from disk as they are asked for. It is thread-safe, and each read has its own engine. */
public final class Snapshot implements AutoCloseable {
    private final Workspace workspace;
    private final Settings settings;
    private final Workspace.Pinned pinned;
    private final AtomicBoolean closed = new AtomicBoolean();

    Snapshot(Workspace workspace, Settings settings) {
        this.workspace = workspace;
        this.settings = settings;
        this.pinned = workspace.pin();
    }

    static Graph graph(Workspace workspace, Commit commit) {
        return commit.template()
                .map(template -> TemplateJson.read(
                                workspace.verified(List.of(template.file())).get(0))
                        .graph())
                .orElseGet(() -> new Graph(List.of(), List.of()));
    }

    static Path base(Commit commit) {
        return Path.of(commit.template().map(Commit.Deployed::base).orElse("."));
    }

    public Commit commit() {
        return pinned.commit();
    }

    /** The template that this commit was built from. */
    public Graph graph() {
        return graph(workspace, commit());
    }

    /** The Parquet files that hold a stream, for other tools to read. */
    public List<Path> files(String stream) {
        return commit().stream(stream).files().stream().map(workspace::path).toList();
    }

    private DuckDb engine() {
        if (closed.get()) {
            throw new IllegalStateException("The snapshot is closed");
        }
        return DuckDb.reader(settings);
    }

    private StreamRows rows(DuckDb engine, String stream, String view) {
        StoredStream stored = commit().stream(stream);
        try {
            workspace.verified(stored.files());
        } catch (EdkException e) {
            throw e.map(each -> each.inStream(stream));
        }
        return new Catalog(workspace, commit()::stream, this::graph, base(commit()), () -> engine)
                .rows(stream, view)
                .typed(type(stream));
    }

    /** A stream's type. A commit may not say which columns hold the key, and then its template does. */
    public StreamType type(String stream) {
        StreamType stored = commit().stream(stream).type();
        return stored.keyClashes() && !stream.startsWith(StreamDefinition.WRITEABLE) ? graph().type(stream) : stored;
    }

    /** Refuses to have a file written that a source of the template reads, or that is within the workspace. */
    public void refuseAsOutput(Path file) {
        try {
            Outputs.refuseSource(file.toAbsolutePath(), graph(), base(commit()));
            Outputs.refuseWorkspace(file.toAbsolutePath(), workspace.folder());
        } catch (EdkException e) {
            throw e.code() == Code.INVALID_ARGUMENT
                    ? e.map(each -> Code.INVALID_USAGE.because(each.message()).withHelp(each.help()))
                    : e;
        }
    }

    /** Writes a stream as text, in key order. */
    public Printer.Printed print(String stream, Printer format, OptionalLong limit, Writer out) throws IOException {
        commit().stream(stream);
        try (DuckDb engine = engine()) {
            return format.print(rows(engine, stream, "printed").limited(limit), out);
        }
    }

    /** Lends a stream's rows to a function, on an engine that closes afterwards. */
    public <T> T inspect(String stream, Function<StreamRows, T> reader) {
        try (DuckDb engine = engine()) {
            return reader.apply(rows(engine, stream, "inspected"));
        }
    }

    /**
     * The audit figures of a stream's last run. Those that the deploy has not counted are counted now, once, and are "gone" if an external
     * input has changed since.
     */
    public List<Figure> figures(String stream) {
        Path folder = Path.of(System.getProperty("java.io.tmpdir"), "edk-audit-" + UUID.randomUUID());
        List<DuckDb> started = new ArrayList<>();
        try {
            Supplier<DuckDb> engine = () -> {
                if (started.isEmpty()) {
                    started.add(engine());
                }
                return started.get(0);
            };
            return new LateAudit(
                            new Catalog(workspace, commit()::stream, this::graph, base(commit()), engine),
                            () -> folder.resolve(UUID.randomUUID().toString()))
                    .figures(commit().stream(stream));
        } finally {
            started.forEach(DuckDb::close);
            FileUtils.deleteQuietly(folder.toFile());
        }
    }

    /** A stream's steps, their types and their SQL. */
    public List<String> explain(String stream) {
        Graph graph = graph();
        return Explanation.of(graph, graph.stream(commit().stream(stream).name()), Engines.dialect(settings));
    }

    /** Small tables of the first rows of some streams. */
    public List<String> previews(List<String> streams, int rows, int widestCell) {
        if (streams.isEmpty()) {
            return List.of();
        }
        try (DuckDb engine = engine()) {
            return streams.stream()
                    .map(stream -> TextTable.preview(
                            rows(engine, stream, "preview").limited(OptionalLong.of(rows)), widestCell))
                    .toList();
        }
    }

    /**
     * Writes streams to a file atomically, in the format of its extension. Each term of the sort is a column, or "column:desc".
     * Only a workbook takes several streams.
     */
    public Printer.Printed materialize(List<String> streams, Path file, List<String> sort, Printer csv) {
        refuseAsOutput(file);
        try (Draft draft = Draft.of(file);
                DuckDb engine = engine()) {
            List<Map.Entry<String, StreamRows>> sheets = new ArrayList<>();
            for (String stream : streams) {
                StreamRows rows = rows(engine, stream, "sheet" + sheets.size());
                sheets.add(Map.entry(
                        stream.substring(stream.indexOf('.') + 1),
                        rows.sorted(sort.stream()
                                .map(term -> sortKey(rows.type(), term))
                                .toList())));
            }
            Printer.Printed printed = new Export(
                            file.toAbsolutePath(), sheets, csv, Descriptions.of(graph(), streams.get(0)))
                    .writeTo(draft);
            draft.publish();
            return printed;
        }
    }

    private static SortKey sortKey(StreamType type, String term) {
        List<String> names = type.flatColumns().stream().map(Field::name).toList();
        String name = names.contains(term) ? term : term.replaceFirst(":(asc|desc)$", "");
        if (!names.contains(name)) {
            throw Code.INVALID_USAGE
                    .because("There is no column " + Text.quote(name) + " to sort by.")
                    .withHelp("The columns are " + Text.quoteAll(names) + ".")
                    .suggesting(name, names)
                    .error();
        }
        Field part = type.shownKeyColumns(Map.of()).get(name);
        Node value;
        if (part == null) {
            value = Nodes.variable(
                    Scope.ROW + name,
                    type.flatColumns().get(names.indexOf(name)).type());
        } else {
            Node key = Nodes.variable(Scope.KEY, type.key().orElseThrow());
            value = type.keySpreads() ? Nodes.get(key, part.name()) : key;
        }
        return new SortKey(value, !term.equals(name) && term.endsWith(":desc"));
    }

    /** A collection's [key, row] entries in key order, or the one value, in the form of {@link Values}. Close the stream after use. */
    public Stream<@Nullable Object> values(String stream) {
        StreamType type = commit().stream(stream).type();
        return read(
                stream, new JsonValueReader(type.keyed() ? type.whole().element() : type.value()), StreamRows::entries);
    }

    /**
     * A collection's rows in key order, or the one value. A record may leave columns out, and may name the key's: "key.size" as
     * {@code keySize}. Close the stream after use.
     */
    public <T> Stream<T> read(String stream, DataType<?, T> type) {
        StreamType stored = type(stream);
        List<Field> columns = new ArrayList<>(stored.flatColumns());
        List<Field> parts = List.copyOf(stored.shownKeyColumns(Map.of()).values());
        for (int i = 0; i < parts.size(); i++) {
            Field flat = columns.get(i);
            if (!flat.name().equals(parts.get(i).name()) && !type.type().names().contains(flat.name())) {
                columns.set(i, new Field(flat.name().replace('.', '_'), flat.type()));
            }
        }
        if (stored.keyed() || stored.compound()) {
            requireColumns(stream, type, columns);
        }
        return read(
                        stream,
                        new JsonValueReader(type.type()),
                        stored.keyed()
                                ? rows -> rows.objects(
                                        columns.stream().map(Field::name).toList())
                                : StreamRows::entries)
                .map(value -> decoding(stream, () -> type.decode(value)));
    }

    /** A misspelt component that is nullable would otherwise read as null. */
    private static void requireColumns(String stream, DataType<?, ?> type, List<Field> columns) {
        List<String> names = columns.stream().map(Field::name).toList();
        List<String> wanted = type.type().names();
        List<List<Integer>> found = Headers.candidates(wanted, names);
        IntStream.range(0, wanted.size())
                .filter(i -> found.get(i).isEmpty())
                .mapToObj(wanted::get)
                .findFirst()
                .ifPresent(name -> {
                    throw Code.UNKNOWN_COLUMN
                            .because(stream + " has no column " + Text.quote(name) + ".")
                            .withHelp("It has " + Text.quoteAll(names) + ".")
                            .suggesting(name, names)
                            .error();
                });
    }

    /** A collection's rows with their keys, in key order. Close the stream after use. */
    public <K, T> Stream<Map.Entry<K, T>> entries(String stream, DataType<?, K> key, DataType<?, T> row) {
        requireColumns(stream, row, commit().stream(stream).type().columns());
        return read(
                        stream,
                        new JsonValueReader(Type.dict(key.type(), row.type()).element()),
                        StreamRows::entries)
                .map(Values::parts)
                .map(entry -> decoding(
                        stream,
                        () -> new AbstractMap.SimpleImmutableEntry<>(
                                key.decode(entry.get(0)), row.decode(entry.get(1)))));
    }

    private Stream<@Nullable Object> read(String stream, JsonValueReader reader, Function<StreamRows, Cursor> query) {
        DuckDb engine = engine();
        try {
            Cursor cursor = query.apply(rows(engine, stream, "listed"));
            return Stream.generate(() -> cursor.next() ? cursor.text(0) : "")
                    .takeWhile(json -> !json.isEmpty())
                    .<@Nullable Object>map(json -> decoding(stream, () -> reader.parse(json)))
                    .onClose(() -> {
                        try (engine) {
                            cursor.close();
                        }
                    });
        } catch (RuntimeException e) {
            engine.close();
            throw e;
        }
    }

    private static <T extends @Nullable Object> T decoding(String stream, Supplier<T> work) {
        try {
            return work.get();
        } catch (BadValue e) {
            throw e.as(Code.TYPE_MISMATCH)
                    .withHelp("Read it with a type that fits; `edk stream describe` shows the stream's.")
                    .inStream(stream)
                    .error();
        }
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            pinned.close();
        }
    }
}
