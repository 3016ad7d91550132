package dev.edk.internal.read;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.duckdb.ConfinedQuery;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.StepQuery;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.export.RowChanges;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.PipelineTypes;
import dev.edk.internal.pipeline.Lowering;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.run.ProgramRun;
import dev.edk.internal.run.Retries;
import dev.edk.internal.run.Streams;
import dev.edk.internal.source.Scanning;
import dev.edk.internal.source.Source;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.tree.ScanInput;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.ChangeFiles;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The streams of a commit, or of one in the making, for engines to scan. The graph is asked for only by a view or an external source. */
public final class Catalog implements Streams {
    private final Workspace workspace;
    private final Function<String, StoredStream> streams;
    private final Supplier<Graph> graph;
    private final Path base;
    private final Engines engines;
    private final Map<String, Written> computedViews = new HashMap<>();
    private Function<String, Predicate<String>> neededFiles = table -> file -> true;

    /** Every reader of a SQL step in one command sees the same rows, whatever the SQL leaves to the engine. */
    private Map<ScanInput.Query, Written> answers = new ConcurrentHashMap<>();

    public Catalog(
            Workspace workspace,
            Function<String, StoredStream> streams,
            Supplier<Graph> graph,
            Path base,
            Engines engines) {
        this.workspace = workspace;
        this.streams = streams;
        this.graph = graph;
        this.base = base;
        this.engines = engines;
    }

    public static Catalog of(Workspace workspace, Commit commit, Supplier<Graph> graph, Engines engines) {
        return new Catalog(workspace, commit::stream, graph, commit.base(), engines);
    }

    /** For one pipeline, which scans of each table only the data files that its filters can keep a row of. */
    public Catalog pruned(Function<String, Predicate<String>> files) {
        Catalog pruned = on(engines);
        pruned.neededFiles = files;
        return pruned;
    }

    /** For another thread, with engines of its own. */
    public Catalog on(Engines others) {
        Catalog catalog = new Catalog(workspace, streams, graph, base, others);
        catalog.answers = answers;
        return catalog;
    }

    public StoredStream stream(String name) {
        return streams.apply(name);
    }

    /** A view is computed for this. */
    @Override
    public long rows(String name) {
        StoredStream stream = available(name);
        return stream.rows().orElseGet(() -> computed(stream).rows());
    }

    /** A pipeline has its views within its own SQL, so only a reader or a sink has one computed here. */
    @Override
    public void scan(Engine engine, String view, String name) {
        scan(engine, view, available(name));
    }

    /** Of a stream or a part of one, under the name that the graph has for it. */
    public void scan(Engine engine, String view, StoredStream stream) {
        Scanning at = new Scanning(
                workspace, base, engine, view, neededFiles.apply(stream.name()), engines::local, engines::scratchPath);
        if (stream.view()) {
            engine.scan(
                    view, new Table(computed(stream).files(), stream.layout().fields()));
        } else if (stream.storage() instanceof Storage.InFiles) {
            at.ownFiles(stream);
        } else {
            source(stream).scan(stream, at);
        }
    }

    /** A stream's rows on the embedded engine, under the name of an SQL view. */
    public StreamRows open(String name, String view) {
        scan(engines.local(), view, name);
        return new StreamRows(engines.local(), view, streams.apply(name).layout());
    }

    /** It runs in a session of its own, so that the names of its tables are free. */
    @Override
    public Written answer(ScanInput.Query query) {
        if (!answers.containsKey(query)) {
            try (Engines own = engines.forWorker()) {
                StepQuery step = new StepQuery(own.local(), own.confined(), query.sql(), query.streams(), stream -> {
                    String view = "_edk_input" + query.streams().indexOf(stream);
                    scan(own.local(), view, stream);
                    return new StreamRows(
                                    own.local(), view, streams.apply(stream).layout())
                            .typed(graph.get().type(stream))
                            .asInput();
                });
                ConfinedQuery.Stored rows = step.run(query.columns(), query.zone(), engines.scratchPath());
                answers.putIfAbsent(query, new Written(List.of(rows.file()), rows.rows()));
            } catch (EdkException e) {
                throw e.code() == Code.CANCELLED ? e : e.at(query.at());
            }
        }
        return requireNonNull(answers.get(query));
    }

    /** How a stream differs from that of an earlier catalog, which has the same type or, if it is absent, no rows. It is held under the name of a view. */
    public RowChanges changes(String name, Optional<Catalog> earlier, String view) {
        StoredStream now = available(name);
        Optional<StoredStream> before = earlier.map(catalog -> catalog.available(name));
        return RowChanges.between(
                earlier.map(catalog -> catalog.unshared(before.orElseThrow(), Optional.of(now), view + "_before"))
                        .orElse(List.of()),
                unshared(now, before, view + "_now"),
                now.layout(),
                engines.local(),
                view);
    }

    /** A table is its segments, plus the rows that came, less those that left. So the files that two versions share need not be read. */
    private List<RowChanges.Part> unshared(StoredStream own, Optional<StoredStream> other, String view) {
        DuckDb engine = engines.local();
        if (!(own.storage() instanceof Storage.InFiles)
                || other.filter(stream -> stream.storage() instanceof Storage.InFiles
                                && stream.segments().equals(own.segments()))
                        .isEmpty()) {
            scan(engine, view, own);
            return List.of(new RowChanges.Part(view, "1"));
        }
        List<ChangeFiles> changes = own.changes().stream()
                .filter(change -> !other.orElseThrow().changes().contains(change))
                .toList();
        if (changes.isEmpty()) {
            return List.of();
        }
        new StoredRows(workspace, engine).scanChanges(view, changes, own.layout());
        return List.of(new RowChanges.Part(view, "sign(" + new Sql(engine.dialect()).name(Layout.CHANGE.name()) + ")"));
    }

    private StoredStream available(String name) {
        StoredStream stream = streams.apply(name);
        if (stream.waiting()) {
            throw stream.staleness()
                    .orElseGet(() -> Code.STREAM_WAITING.because(name + " has no value yet: it waits for "
                            + String.join(" and ", stream.waitingFor()) + " to be set."))
                    .error();
        }
        return stream;
    }

    private Written computed(StoredStream view) {
        // Computing one view may compute another, which computeIfAbsent does not allow.
        Written rows = computedViews.get(view.name());
        if (rows == null) {
            rows = computed(
                    pipeline(view.name()), Retries.learnedFrom(view.run().figures()));
            computedViews.put(view.name(), rows);
        }
        return rows;
    }

    private Written computed(Pipeline pipeline, Precautions first) {
        Engine engine = engines.computing(pipeline);
        try {
            Written rows = ProgramRun.unchecked(
                    Lowering.of(pipeline, graph.get(), engine.dialect()), first, engine, this, engines::scratchPath);
            confirmExternal(pipeline.reads());
            return rows;
        } catch (EdkException e) {
            throw e.map(each -> each.inStream(pipeline.name()));
        }
    }

    /** As {@link #open}, of steps that the template does not hold. */
    StreamRows compute(Pipeline pipeline, String view) {
        Layout layout = Layout.computed(new PipelineTypes(pipeline, graph.get()::type)
                .stages(pipeline)
                .get(pipeline.steps().size())
                .type());
        engines.local()
                .scan(view, new Table(computed(pipeline, Precautions.NONE).files(), layout.fields()));
        return new StreamRows(engines.local(), view, layout);
    }

    Pipeline pipeline(String name) {
        return (Pipeline) graph.get().stream(name);
    }

    /** The streams that hold the rows of these: for a view, those that it is computed from. */
    public Collection<StoredStream> holders(List<String> names) {
        Map<String, StoredStream> found = new LinkedHashMap<>();
        for (Deque<String> next = new ArrayDeque<>(names); !next.isEmpty(); ) {
            StoredStream stream = streams.apply(next.remove());
            if (found.put(stream.name(), stream) == null && stream.view()) {
                next.addAll(pipeline(stream.name()).reads());
            }
        }
        found.values().removeIf(StoredStream::view);
        return found.values();
    }

    /** Refuses to read these streams from files that are missing or damaged. */
    void verify(List<String> names) {
        for (StoredStream holder : holders(names)) {
            List<DataFile> files = holder.storage() instanceof Storage.InTable
                    ? holder.allFiles().toList()
                    : holder.files();
            workspace.data().requireSound(files, problem -> problem.inStream(holder.name()));
        }
    }

    /** Refuses what was read of these streams, if an external folder behind them has changed meanwhile. */
    public void confirmExternal(List<String> names) {
        holders(names).stream()
                .filter(holder -> holder.storage() instanceof Storage.External)
                .forEach(holder -> source(holder).confirm(holder, workspace, base));
    }

    private Source source(StoredStream stream) {
        return (Source) graph.get().stream(stream.name());
    }
}
