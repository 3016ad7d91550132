package dev.edk.internal.observe;

import static java.util.Objects.requireNonNull;

import dev.edk.deploy.Options;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Message;
import dev.edk.internal.database.Connections;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.source.FileHashes;
import dev.edk.internal.source.Loading;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.template.TemplateJson;
import dev.edk.internal.value.Values;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Discards;
import dev.edk.internal.workspace.record.Renames;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Gathers the {@link Facts} for a plan. It writes nothing to the workspace, and runs each query once, however often it is asked. */
public final class Observer implements Observation {
    private Workspace workspace;
    private final Graph graph;
    private final Path base;
    private final FileHashes hashes;
    private final Connections connections;
    private final Supplier<Path> scratch;
    private final EmbeddedEngine engine;
    private final Options options;
    private final Map<String, SourceVersion> versions = new HashMap<>();
    private final Map<String, StoredStream> sound = new HashMap<>();
    private final Instant now;
    private Commit head = Commit.NONE;

    /** The results of queries go to {@code scratch}, and are read from there when the plan is applied. */
    public Observer(
            Workspace workspace,
            Graph graph,
            Path base,
            EmbeddedEngine engine,
            Supplier<Path> scratch,
            Options options) {
        this.workspace = workspace;
        this.graph = graph;
        this.base = base;
        this.hashes = new FileHashes(workspace);
        this.connections = new Connections(engine.settings(), base);
        this.scratch = scratch;
        this.engine = engine;
        this.options = options;
        this.now = Values.instant(Values.micros(options.now().orElseGet(Instant::now)));
    }

    /** Goes on with the same workspace as a transaction has it. */
    public void moveTo(Workspace changing) {
        workspace = changing;
    }

    /** Looks at the wanted sources. */
    public Facts observe(Commit current, Predicate<Source> wanted) {
        Renames renames = Renames.of(graph, current);
        head = renames.applied(current);
        Map<String, Diagnostic> damage = new ConcurrentHashMap<>();
        head.streams().parallelStream()
                .forEach(stored -> workspace
                        .data()
                        .evidentDamage(stored.allFiles().distinct().toList())
                        .ifPresent(problem -> damage.put(stored.name(), placed(stored, problem))));
        head.streams().stream()
                .filter(stored -> !damage.containsKey(stored.name()))
                .forEach(stored -> sound.put(stored.name(), stored));
        Map<String, Map<String, String>> contents = new HashMap<>();
        Map<String, List<Diagnostic>> failures = new HashMap<>();
        for (StreamDefinition stream : graph.streams()) {
            if (stream instanceof Source source
                    && wanted.test(source)
                    && contents.keySet().containsAll(source.reads())) {
                try {
                    if (source.observed() != Source.Observed.IF_SELECTED || !versions.containsKey(source.name())) {
                        versions.put(source.name(), source.observe(this));
                    }
                    contents.put(source.name(), version(source.name()).contents());
                } catch (EdkException e) {
                    failures.put(source.name(), e.diagnostics());
                }
            }
        }
        return new Facts(head, contents, failures, damage, versionKeys(renames), renames, now.toString());
    }

    /** Versions are not lost with a table that was only kept for a refresh. */
    private Diagnostic placed(StoredStream stored, Diagnostic damage) {
        return stored.history()
                        .filter(versions ->
                                workspace.data().evidentDamage(versions.files()).isEmpty())
                        .isPresent()
                ? damage.withDetail(Facts.VERSIONS, "intact")
                : damage;
    }

    /** Read from the stored template. If that is damaged there are none, and the deploy replaces it. */
    private Map<String, Node> versionKeys(Renames renames) {
        if (head.streams().stream().noneMatch(stream -> stream.history().isPresent())) {
            return Map.of();
        }
        List<DataFile> template =
                head.template().stream().map(Commit.Deployed::file).toList();
        return workspace.data().damage(template).isEmpty()
                ? TemplateJson.graphOf(workspace, head).versionKeys().entrySet().stream()
                        .collect(Collectors.toMap(each -> renames.after(each.getKey()), Map.Entry::getValue))
                : Map.of();
    }

    /** For each source, which of its parts a pipeline needs: all, if it was not looked at. */
    public Function<String, Predicate<String>> neededBy(Pipeline pipeline) {
        Map<String, Predicate<String>> needed = new HashMap<>();
        return source -> versions.containsKey(source)
                ? needed.computeIfAbsent(source, name -> version(name).neededBy(pipeline, graph))
                : part -> true;
    }

    @Override
    public Workspace workspace() {
        return workspace;
    }

    @Override
    public Graph graph() {
        return graph;
    }

    @Override
    public Path base() {
        return base;
    }

    @Override
    public EmbeddedEngine engine() {
        return engine;
    }

    @Override
    public FileHashes hashes() {
        return hashes;
    }

    @Override
    public Connections connections() {
        return connections;
    }

    @Override
    public Path scratchPath() {
        return scratch.get();
    }

    @Override
    public SourceVersion version(String source) {
        return requireNonNull(versions.get(source));
    }

    @Override
    public List<Segment> storedSegments(Source source) {
        return Optional.ofNullable(sound.get(source.name()))
                .filter(stored -> stored.identity().isOf(source.meaning(graph)))
                .map(StoredStream::segments)
                .orElse(List.of());
    }

    @Override
    public Optional<StoredStream> stored(Source source) {
        return head.find(source.name());
    }

    @Override
    public Discards discards() {
        return Discards.of(options.discard(), head);
    }

    @Override
    public Instant now() {
        return now;
    }

    /** What the storing of an observed source warns of. */
    public List<Message> warnings(Source source) {
        return Loading.messages(
                source, graph, version(source.name()).warnings().stream().map(warning -> warning.at(source.at())));
    }

    @Override
    public boolean rereads() {
        return options.reread();
    }

    @Override
    public void checkCancelled() {
        options.cancellation().check();
    }

    @Override
    public <T> T withEngine(Function<DuckDb, T> work) {
        try (DuckDb session = engine.connect(scratch.get())) {
            Runnable stop = session::cancel;
            options.cancellation().whenCancelled(stop);
            try {
                return work.apply(session);
            } finally {
                options.cancellation().forget(stop);
            }
        }
    }
}
