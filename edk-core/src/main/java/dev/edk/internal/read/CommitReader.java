package dev.edk.internal.read;

import dev.edk.deploy.Cancellation;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Figure;
import dev.edk.engine.Settings;
import dev.edk.format.Printer;
import dev.edk.internal.describe.Descriptions;
import dev.edk.internal.describe.Explanation;
import dev.edk.internal.describe.KnownOperators;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.export.Draft;
import dev.edk.internal.export.Export;
import dev.edk.internal.export.RowChanges;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.export.TextExport;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.StreamNames;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.SortKey;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.source.ProtectedPaths;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.store.Address;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.template.TemplateJson;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.FailedStreams;
import dev.edk.internal.workspace.PlainCopy;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import dev.edk.type.KeyPart;
import dev.edk.type.StreamType;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.CopyOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reads one commit, which it pins. It is thread-safe: each read has its own session. */
public final class CommitReader implements AutoCloseable {
    private final Workspace workspace;
    private final EmbeddedEngine engine;
    private final Settings settings;
    private final Workspace.Pinned pinned;
    private final boolean current;
    private final List<StoredStream> failed;
    private final AtomicBoolean closed = new AtomicBoolean();
    private final Set<Runnable> open = ConcurrentHashMap.newKeySet();
    private @Nullable Graph graph;

    public CommitReader(Workspace workspace, Settings settings) {
        this(workspace, settings, OptionalLong.empty());
    }

    /** A commit that is kept, or by default the current one. */
    public CommitReader(Workspace workspace, Settings settings, OptionalLong number) {
        this(workspace, EmbeddedEngine.cold(settings), number);
    }

    public CommitReader(Workspace workspace, EmbeddedEngine engine, OptionalLong number) {
        this.engine = engine;
        this.settings = engine.settings();
        long head = number.isPresent() ? workspace.existing().head().number() : 0;
        this.current = number.orElse(head) == head;
        this.pinned = workspace.pin(number);
        this.workspace = pinned.workspace();
        this.failed = current ? pinned.failed() : List.of();
    }

    public Workspace workspace() {
        return workspace;
    }

    public EmbeddedEngine engine() {
        return engine;
    }

    public Settings settings() {
        return settings;
    }

    /** Whether it was the workspace's newest commit when it was opened. */
    public boolean current() {
        return current;
    }

    /** All that a read can name: the commit's streams, and the rows on which a change since has failed. */
    public List<StoredStream> streams() {
        return Lists.concat(commit().streams(), failed);
    }

    public StreamNames names() {
        return new StreamNames(streams().stream().map(StoredStream::name).toList());
    }

    public StoredStream stream(String name) {
        return failed(name).orElseGet(() -> {
            if (name.startsWith(FailedStreams.PREFIX)) {
                throw Code.UNKNOWN_STREAM
                        .because("The workspace has no stream " + Text.quote(name) + ".")
                        .withHelp(
                                "Failing rows are kept only until the next deploy. `edk task list` shows what has failed.")
                        .suggesting(
                                name, failed.stream().map(StoredStream::name).toList())
                        .error();
            }
            return commit().stream(name);
        });
    }

    /** A stream of failed rows, which no template defines. */
    private Optional<StoredStream> failed(String name) {
        return failed.stream().filter(stream -> stream.name().equals(name)).findFirst();
    }

    public Commit commit() {
        return pinned.commit();
    }

    /** The template that the commit was built from. */
    public synchronized Graph graph() {
        if (graph == null) {
            graph = TemplateJson.graphOf(workspace, commit());
        }
        return graph;
    }

    /** The Parquet files that hold exactly a stream's rows, on this machine. A view has none. */
    public List<Path> files(String stream) {
        requireOpen();
        return new PlainCopy(workspace, stream(stream)).files(file -> writePlain(stream, file));
    }

    /** As {@link #files}, where they lie in the workspace. None if a copy is needed, and this user may not write there. */
    public List<Address> addresses(String stream) {
        return new PlainCopy(workspace, stream(stream)).addresses(file -> writePlain(stream, file));
    }

    private void writePlain(String stream, Path file) {
        try (Session session = session()) {
            new StoredRows(workspace, session.engine()).scan("plain", stream(stream));
            session.engine().copy("FROM plain", file);
        }
    }

    /** A stream's type. A commit may not say which columns hold the key, and then its template does. */
    public StreamType type(String stream) {
        StreamType stored = stream(stream).type();
        return stored.keyClashes()
                        && commit().stream(stream).stale().isEmpty()
                        && !stream.startsWith(StreamDefinition.WRITEABLE)
                ? graph().type(stream)
                : stored;
    }

    /** A warning for each of these streams that is stale. */
    public List<Diagnostic> staleness(Collection<String> streams) {
        return streams.stream()
                .flatMap(name -> commit().find(name).flatMap(StoredStream::staleness).stream())
                .toList();
    }

    /** One read, with an engine that starts when it is needed. */
    public final class Session implements AutoCloseable {
        private final Engines engines;
        private final Catalog catalog;
        private final AtomicInteger opened;

        private Session(Engines engines, AtomicInteger opened) {
            this.engines = engines;
            this.opened = opened;
            CommitReader reader = CommitReader.this;
            catalog = new Catalog(workspace, reader::stream, reader::graph, commit().base(), engines);
        }

        public DuckDb engine() {
            return engines.local();
        }

        public DuckDb confined() {
            return engines.confined();
        }

        /** A path that does not exist yet, and lasts as long as the session. */
        public Path scratchPath() {
            return engines.scratchPath();
        }

        /** Refuses what was read of these streams, if an external folder behind them has changed meanwhile. */
        public void confirm(List<String> streams) {
            catalog.confirmExternal(streams);
        }

        /** A view is computed for this, once in a session. */
        public StreamRows rows(String stream) {
            return withHelpForReader(() -> {
                catalog.verify(List.of(stream));
                return catalog.open(stream, "_edk_read" + opened.getAndIncrement())
                        .typed(type(stream));
            });
        }

        /** Of steps that the template does not hold. They must run no stored code. */
        public StreamRows rows(Pipeline steps) {
            catalog.verify(steps.reads());
            return catalog.compute(steps, "_edk_read" + opened.getAndIncrement());
        }

        /** How a stream differs from that of another commit. */
        public RowChanges changesSince(CommitReader earlier, String stream) {
            Optional<StoredStream> before = earlier.commit().find(stream).filter(found -> !found.waiting());
            if (before.filter(found ->
                            !found.type().whole().equals(stream(stream).type().whole()))
                    .isPresent()) {
                throw Code.TYPE_MISMATCH.error(
                        stream + " had another type in commit "
                                + earlier.commit().number() + ".",
                        "Read all its rows again.");
            }
            return withHelpForReader(() -> {
                RowChanges changes = catalog.changes(
                        stream,
                        before.map(any -> earlier.sessionBeside(this).catalog),
                        "_edk_read" + opened.getAndIncrement());
                confirm(List.of(stream));
                return new RowChanges(changes.signed().typed(type(stream).withOrder(List.of())));
            });
        }

        public long count(String stream) {
            return withHelpForReader(() -> {
                if (stream(stream).view()) {
                    catalog.verify(List.of(stream));
                }
                return catalog.rows(stream);
            });
        }

        @Override
        public void close() {
            engines.close();
        }
    }

    /** Rewords a failure. The usual help is to deploy again, which cannot repair an earlier commit. */
    private <T> T withHelpForReader(Supplier<T> read) {
        try {
            return new ErrorWording(settings).run(read);
        } catch (EdkException e) {
            throw current
                    ? e
                    : e.map(problem -> switch (problem.code()) {
                        case FILE_CHANGED, FILE_NOT_FOUND ->
                            problem.withHelp(
                                    "The workspace has no copy of an external folder, so commit " + commit().number()
                                            + " can be read only with the files that it had. Read the current commit.");
                        case DAMAGED_DATA ->
                            problem.withHelp("Read another commit. `edk workspace history` lists them.");
                        default -> problem;
                    });
        }
    }

    public Session session() {
        return session(new Cancellation());
    }

    public Session session(Cancellation cancellation) {
        requireOpen();
        return new Session(Engines.ofReader(engine, cancellation), new AtomicInteger());
    }

    /**
     * A session that shares the engine of another commit's session, so that one query can see both commits. Closing
     * either ends both.
     */
    public Session sessionBeside(Session other) {
        requireOpen();
        return new Session(other.engines, other.opened);
    }

    /**
     * Has {@code release} run once: when the returned action runs or when this reader closes, whichever is first.
     */
    public Runnable untilClosed(Runnable release) {
        Runnable once = new Runnable() {
            @Override
            public void run() {
                if (open.remove(this)) {
                    release.run();
                }
            }
        };
        open.add(once);
        return once;
    }

    public void requireOpen() {
        if (closed.get()) {
            throw new IllegalStateException("The snapshot is closed");
        }
    }

    public Printer.Printed print(String stream, Printer format, OptionalLong limit, Writer out) throws IOException {
        try (Session session = session()) {
            Printer.Printed printed =
                    new TextExport(format).print(session.rows(stream).limited(limit), out);
            session.confirm(List.of(stream));
            return printed;
        }
    }

    /** A stream's audit figures. Those that the deploy has not counted are counted now. */
    public List<Figure> figures(String stream) {
        // A view's steps show in those of its readers.
        boolean known = known(stream, StreamDefinition::view);
        try (Session session = session()) {
            return new DeferredAudit(workspace, session.catalog, this::graph, session.engines)
                    .figures(stream(stream)).stream()
                            .filter(figure -> known || figure.subject().isEmpty())
                            .toList();
        }
    }

    /** Whether the profile knows all operators of a stream, and of those that it reads for which {@code follow} holds. */
    private boolean known(String stream, Predicate<StreamDefinition> follow) {
        return settings.profile().operators().isEmpty()
                || failed(stream).isPresent()
                || new KnownOperators(settings.profile())
                        .allKnownIn(graph(), commit().stream(stream).name(), follow);
    }

    /** The description of each flat column that has one. A generated one may name an operator of any earlier pipeline. */
    public Map<String, String> descriptions(String stream) {
        if (failed(stream).isPresent()) {
            return Map.of();
        }
        boolean known = known(stream, any -> true);
        Map<String, String> texts = new LinkedHashMap<>();
        new Descriptions(graph()).columns(commit().stream(stream).name()).forEach((column, said) -> {
            if (!said.text().isEmpty() && (known || said.written())) {
                texts.put(column, said.text());
            }
        });
        return texts;
    }

    /** Refuses every column of these streams whose description is weak or missing. */
    public void requireDescriptions(List<String> streams) {
        new Descriptions(graph())
                .require(streams.stream()
                        .map(name -> commit().stream(name).name())
                        .toList());
    }

    public List<String> explain(String stream) {
        if (!known(stream, StreamDefinition::view)) {
            throw Code.INVALID_USAGE.error(
                    stream + " uses an operator that is not known here.", "The manifest lists those that are.");
        }
        Dialect dialect = Engines.dialect(settings);
        return Explanation.of(graph(), graph().stream(commit().stream(stream).name()), dialect);
    }

    /** Refuses to have a file written that a source of the template reads, or that is within the workspace. */
    public void refuseAsOutput(Path file) {
        try {
            ProtectedPaths.refuseSource(file.toAbsolutePath(), graph(), commit().base());
            ProtectedPaths.refuseWorkspace(Address.of(file), workspace.address());
        } catch (EdkException e) {
            throw e.code() == Code.INVALID_ARGUMENT
                    ? e.map(each -> Code.INVALID_USAGE.because(each.message()).withHelp(each.help()))
                    : e;
        }
    }

    /** Each term of the sort is a column, or "column:desc". */
    public Printer.Printed materialize(
            List<String> streams, Path file, List<String> sort, Printer csv, CopyOption... options) {
        refuseAsOutput(file);
        try (Draft draft = Draft.of(file);
                Session session = session()) {
            List<Map.Entry<String, StreamRows>> sheets = new ArrayList<>();
            for (String stream : streams) {
                StreamRows rows = session.rows(stream);
                List<SortKey> order =
                        sort.stream().map(term -> sortKey(rows.type(), term)).toList();
                sheets.add(Map.entry(
                        stream.substring(stream.indexOf('.') + 1),
                        rows.sorted(order).renamed(graph().headers(rows.type()))));
            }
            String first = streams.get(0);
            Map<String, String> comments = failed(first).isPresent()
                    ? Map.of()
                    : new Descriptions(graph())
                            .of(new SinkDefinition.Sheet(
                                    first, List.of(), sheets.get(0).getValue().headers()));
            Printer.Printed printed = new Export(file.toAbsolutePath(), sheets, csv, comments).writeTo(draft);
            session.confirm(streams);
            Draft.refuseExisting(file, options);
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
        KeyPart part = type.shownKeyColumns(Map.of()).get(name);
        Node value = part == null
                ? Nodes.variable(
                        Scope.ROW + name,
                        type.flatColumns().get(names.indexOf(name)).type())
                : Nodes.get(Nodes.variable(Scope.KEY, type.key().orElseThrow()), part);
        return new SortKey(value, !term.equals(name) && term.endsWith(":desc"));
    }

    @Override
    public void close() {
        if (!closed.getAndSet(true)) {
            try (pinned) {
                List.copyOf(open).forEach(Runnable::run);
            }
        }
    }
}
