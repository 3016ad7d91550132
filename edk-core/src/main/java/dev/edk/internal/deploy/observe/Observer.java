package dev.edk.internal.deploy.observe;

import dev.edk.deploy.Cancellation;
import dev.edk.deploy.Options;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.engine.Settings;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.format.Reading;
import dev.edk.internal.format.database.ChangeQueries;
import dev.edk.internal.format.database.Connections;
import dev.edk.internal.format.database.QueryDump;
import dev.edk.internal.format.folder.ListedFiles;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.TemplateJson;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.store.Lease;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Gathers the {@link Facts} for a plan. It writes nothing to the workspace, and runs each query once, however often it is asked. */
public final class Observer {
    private final Workspace workspace;
    private final Graph graph;
    private final Path base;
    private final FileHashes hashes;
    private final Connections connections;
    private final ObservedTables tables;
    private final Supplier<Path> scratch;
    private final Settings settings;
    private final Options options;
    private final Map<String, List<InputFile>> queryResults = new HashMap<>();

    /** The results of queries go to {@code scratch}, and are read from there when the plan is applied. */
    public Observer(
            Workspace workspace, Graph graph, Path base, Settings settings, Supplier<Path> scratch, Options options) {
        this.workspace = workspace;
        this.graph = graph;
        this.base = base;
        this.hashes = new FileHashes(workspace);
        this.connections = new Connections(settings.environment(), base);
        this.tables = new ObservedTables(graph, base, settings.environment());
        this.scratch = scratch;
        this.settings = settings;
        this.options = options;
    }

    public Graph graph() {
        return graph;
    }

    /** Where the graph's relative paths start. */
    public Path base() {
        return base;
    }

    /** A path that does not exist yet, and lasts as long as the deploy. */
    public Path scratchPath() {
        return scratch.get();
    }

    /** It knows each file as it was when it was looked at. */
    public FileHashes hashes() {
        return hashes;
    }

    /** They know each snapshot that was looked at. */
    public ObservedTables tables() {
        return tables;
    }

    /** They know the tables that the queries have read. */
    public Connections connections() {
        return connections;
    }

    /** Looks only at the sources of which the workspace may have no copy. */
    public Facts externalSources(Commit head) {
        return sources(head, StreamDefinition.External.class::isInstance);
    }

    /** Looks at the wanted sources. */
    public Facts sources(Commit head, Predicate<StreamDefinition> wanted) {
        Map<String, Diagnostic> damage = new ConcurrentHashMap<>();
        head.streams().parallelStream()
                .forEach(stored -> workspace
                        .evidentDamage(stored.allFiles().distinct().toList())
                        .ifPresent(problem -> damage.put(stored.name(), problem)));
        Map<String, List<InputFile>> files = new HashMap<>();
        Map<String, List<Diagnostic>> failures = new HashMap<>();
        for (StreamDefinition stream : graph.streams().stream().filter(wanted).toList()) {
            try {
                if (stream instanceof StreamDefinition.Query query) {
                    Optional<StoredStream> stored =
                            head.find(query.name()).filter(each -> !damage.containsKey(each.name()));
                    files.put(query.name(), queryResults.computeIfAbsent(query.name(), name -> run(query, stored)));
                } else {
                    files(stream).ifPresent(found -> files.put(stream.name(), found));
                }
            } catch (EdkException e) {
                failures.put(stream.name(), e.diagnostics());
            }
        }
        return new Facts(head, files, failures, damage, versionKeys(head));
    }

    /** A template that is damaged cannot tell, and the deploy replaces it. */
    private Map<String, Node> versionKeys(Commit head) {
        return head.streams().stream().anyMatch(stream -> stream.history().isPresent())
                        && workspace
                                .damage(head.template().stream()
                                        .map(Commit.Deployed::file)
                                        .toList())
                                .isEmpty()
                ? workspace.graph(head).versionKeys()
                : Map.of();
    }

    /** How one of a source's files is read into a scratch folder. */
    public Reading reading(
            StreamDefinition.FileSource source, InputFile file, Lease lease, DuckDb engine, Path folder) {
        return new Reading(
                engine,
                file.path(lease),
                file.shown(),
                source.glob().map(glob -> file.origin()),
                source.row(),
                source.options(),
                folder);
    }

    /** The files of a source as they are now. Other streams have none. */
    public Optional<List<InputFile>> files(StreamDefinition stream) {
        if (stream instanceof StreamDefinition.FileSource source) {
            return Optional.of(hashes.of(source.path(), ListedFiles.of(source, base)));
        }
        if (stream instanceof StreamDefinition.External external) {
            return Optional.of(new ExternalFiles(workspace, external, base).hashed(hashes));
        }
        if (stream instanceof StreamDefinition.TableSource table) {
            return Optional.of(tables.files(table));
        }
        return Optional.empty();
    }

    /** A query with a cursor gives its segments, and any other its whole result. */
    private List<InputFile> run(StreamDefinition.Query query, Optional<StoredStream> stored) {
        Cancellation cancellation = options.cancellation();
        if (query.cursor().isEmpty()) {
            Path dump = scratch.get();
            QueryDump.write(query, connections, dump, cancellation::check);
            return List.of(new InputFile(dump, QueryDump.RESULT, "", hashes.hash(dump, QueryDump.RESULT)));
        }
        String definition = Identity.of(TemplateJson.anonymous(query), Map.of()).definition();
        List<Segment> segments = stored.filter(
                        each -> each.identity().definition().equals(definition))
                .map(StoredStream::segments)
                .orElse(List.of());
        try (ChangeQueries database = new ChangeQueries(query, connections, cancellation::check);
                DuckDb engine = new DuckDb(settings, scratch.get())) {
            Runnable stop = engine::cancel;
            cancellation.whenCancelled(stop);
            try {
                return new ChangedRows(query, Layout.of(query, graph.type(query.name())), workspace, engine, scratch)
                        .segments(database, segments, options.reread());
            } finally {
                cancellation.forget(stop);
            }
        }
    }
}
