package dev.edk.deploy;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Problems;
import dev.edk.internal.format.database.Connections;
import dev.edk.internal.format.database.QueryDump;
import dev.edk.internal.format.folder.Listing;
import dev.edk.internal.format.json.ValueFile;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.TemplateJson;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.StreamType;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares a graph and its inputs with a commit. It writes nothing. */
final class Planner implements StreamDefinition.Visitor<Plan.Item> {
    private final Workspace workspace;
    private final Commit head;
    private final Graph graph;
    private final Path base;
    private final Request request;
    private final Map<String, Plan.Item> items = new LinkedHashMap<>();
    private final Map<String, Diagnostic> damaged = new ConcurrentHashMap<>();
    private final List<Diagnostic> warnings = new ArrayList<>();

    /**
     * Without {@code sources}, files and queries stay as they are stored. {@code written} has the new values of writeable streams, and
     * {@code discard} names those that go back to their defaults.
     */
    record Request(Optional<Sources> sources, Map<String, StoredStream> written, Set<String> discard) {
        Optional<FileHashes> hashes() {
            return sources.map(Sources::hashes);
        }
    }

    /** What it takes to look at files and databases. {@code scratch} gives paths that are deleted afterwards. */
    record Sources(FileHashes hashes, Connections connections, Supplier<Path> scratch, Cancellation cancellation) {}

    Planner(Workspace workspace, Commit head, Graph graph, Path base, Request request) {
        this.workspace = workspace;
        this.head = head;
        this.graph = graph;
        this.base = base;
        this.request = request;
    }

    Plan plan() {
        head.streams().parallelStream()
                .filter(stored -> graph.has(stored.name()))
                .forEach(stored -> workspace
                        .damage(stored.allFiles().distinct().toList())
                        .ifPresent(problem -> damaged.put(stored.name(), problem)));
        Problems problems = new Problems();
        WrittenValues.guard(head, graph, "this template", request.discard(), problems);
        for (StreamDefinition stream : graph.streams()) {
            try {
                if (items.keySet().containsAll(stream.reads())) {
                    items.put(stream.name(), stream.accept(this));
                }
            } catch (EdkException e) {
                problems.addAll(e.at(stream.at())
                        .map(each -> each.inStream(stream.name()))
                        .diagnostics());
            }
        }
        problems.throwIfAny();
        return new Plan(
                List.copyOf(items.values()),
                head.streams().stream()
                        .filter(stream -> !graph.has(stream.name()))
                        .toList(),
                warnings);
    }

    static Identity valueIdentity(StreamType type, String valueHash) {
        return Identity.of(TemplateJson.canonical(type.whole()), Map.of("its value", valueHash));
    }

    private Layout layout(StreamDefinition stream) {
        return Layout.of(stream, graph.type(stream.name()));
    }

    @Override
    public Plan.Item writeable(StreamDefinition.Writeable stream) {
        Optional<StoredStream> before = head.find(stream.name());
        StoredStream value = request.written()
                .getOrDefault(
                        stream.name(),
                        before.filter(each ->
                                        each.written() && !request.discard().contains(stream.name()))
                                .orElse(null));
        if (value != null) {
            workspace.damage(value.files()).ifPresent(problem -> {
                throw problem.withHelp(
                                "It held a written value, so write that again with `edk stream set`, or drop it with `edk stream delete`.")
                        .error();
            });
            boolean same = before.map(StoredStream::identity).equals(Optional.of(value.identity()));
            return new Plan.Item(
                    stream,
                    layout(stream),
                    value.identity(),
                    same ? Action.UNCHANGED : Action.BUILT,
                    same ? "it keeps the value written with `stream set`" : "its value was set",
                    before,
                    Optional.of(relabelled(value, layout(stream), true)),
                    List.of());
        }
        if (stream.initial().isEmpty()) {
            return waiting(stream, List.of(stream.name()));
        }
        ValueFile.Hash hash = new ValueFile.Hash(stream.type());
        try {
            ValueFile.of(stream.type(), stream.initial().get()).read(hash);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return compare(stream, valueIdentity(stream.type(), hash.value()), List.of());
    }

    private static StoredStream relabelled(StoredStream stream, Layout layout, boolean written) {
        return new StoredStream(
                stream.name(),
                layout,
                stream.identity(),
                stream.segments(),
                stream.partials(),
                written,
                stream.waitingFor(),
                stream.run());
    }

    @Override
    public Plan.Item fileSource(StreamDefinition.FileSource stream) {
        if (request.hashes().isEmpty()) {
            return asStored(stream);
        }
        Path path = base.resolve(stream.path()).toAbsolutePath().normalize();
        return compareFiles(
                stream,
                request.hashes()
                        .get()
                        .inputs(
                                stream.path(),
                                stream.glob()
                                        .map(glob -> Listing.of(path, glob, stream.path()))
                                        .orElseGet(() -> new TreeMap<>(Map.of("", path)))));
    }

    private Plan.Item compareFiles(StreamDefinition stream, List<Plan.Input> inputs) {
        return compare(stream, Identity.of(TemplateJson.canonical(stream), FileHashes.contents(inputs)), inputs);
    }

    @Override
    public Plan.Item query(StreamDefinition.Query stream) {
        if (request.sources().isEmpty()) {
            return asStored(stream);
        }
        Sources sources = request.sources().get();
        Path dump = sources.scratch().get();
        String shown = "the result of its query";
        QueryDump.write(stream, sources.connections(), dump, sources.cancellation()::check);
        String content = sources.hashes().hash(dump, shown);
        return compare(
                stream,
                Identity.of(TemplateJson.canonical(stream), Map.of(shown, content)),
                List.of(new Plan.Input(dump, shown, "", content)));
    }

    private Plan.Item asStored(StreamDefinition stream) {
        StoredStream stored = head.stream(stream.name());
        if (damaged.containsKey(stored.name())) {
            throw damaged.get(stored.name()).error();
        }
        return new Plan.Item(
                stream,
                stored.layout(),
                stored.identity(),
                Action.UNCHANGED,
                "",
                Optional.of(stored),
                Optional.of(stored),
                List.of());
    }

    @Override
    public Plan.Item rejectedRows(StreamDefinition.RejectedRows stream) {
        Plan.Item source = requireNonNull(items.get(stream.reads().get(0)));
        return request.hashes().isEmpty()
                ? asStored(stream)
                : compare(
                        stream,
                        Identity.of(
                                source.identity().definition(),
                                source.identity().inputs()),
                        source.inputs());
    }

    @Override
    public Plan.Item external(StreamDefinition.External stream) {
        return compareFiles(
                stream,
                new ExternalSource(workspace, stream, base)
                        .inputs(request.hashes().orElseGet(() -> new FileHashes(workspace))));
    }

    @Override
    public Plan.Item pipeline(StreamDefinition.Pipeline stream) {
        List<Plan.Item> inputs = stream.reads().stream()
                .map(name -> requireNonNull(items.get(name)))
                .toList();
        List<String> awaited = inputs.stream()
                .flatMap(input -> input.waitingFor().stream())
                .distinct()
                .toList();
        if (!awaited.isEmpty()) {
            return waiting(stream, awaited);
        }
        Plan.Item item = compare(
                stream,
                Identity.of(
                        TemplateJson.canonical(stream),
                        inputs.stream()
                                .collect(Collectors.toMap(
                                        Plan.Item::name,
                                        input -> input.identity().fingerprint()))),
                List.of());
        if (item.ready().isPresent()) {
            return item;
        }
        if (Refresh.obstacle(graph, stream).isPresent()) {
            return item;
        }
        return item.refreshedBy(Refresh.plan(
                stream,
                name -> requireNonNull(items.get(name)),
                item.before()
                        .filter(stored -> !damaged.containsKey(stored.name()))
                        .map(StoredStream::partials)
                        .orElse(List.of())));
    }

    private Plan.Item waiting(StreamDefinition stream, List<String> sources) {
        Identity identity = Identity.of("waiting", Map.of());
        StoredStream empty = new StoredStream(
                stream.name(),
                layout(stream),
                identity,
                List.of(),
                List.of(),
                false,
                sources,
                new Run("", 0, List.of(), List.of()));
        return new Plan.Item(
                stream,
                empty.layout(),
                identity,
                Action.WAITING,
                "it waits for a value of " + String.join(" and ", sources),
                head.find(stream.name()),
                Optional.of(empty),
                List.of());
    }

    private Plan.Item compare(StreamDefinition stream, Identity identity, List<Plan.Input> inputs) {
        Optional<StoredStream> before = head.find(stream.name());
        Optional<Diagnostic> damage = Optional.ofNullable(damaged.get(stream.name()));
        damage.ifPresent(problem ->
                warnings.add(problem.withHelp("The stream is rebuilt.").inStream(stream.name())));
        String reason = before.isEmpty()
                ? "it is new"
                : before.get().waiting()
                        ? "it waits no longer"
                        : damage.isPresent()
                                ? "a data file is missing or damaged"
                                : difference(before.get().identity(), identity);
        if (reason.isEmpty()) {
            return new Plan.Item(
                    stream,
                    layout(stream),
                    identity,
                    Action.UNCHANGED,
                    "",
                    before,
                    before.map(stored -> relabelled(stored, layout(stream), false)),
                    inputs);
        }
        return new Plan.Item(stream, layout(stream), identity, Action.BUILT, reason, before, Optional.empty(), inputs);
    }

    private static String difference(Identity before, Identity after) {
        if (!before.definition().equals(after.definition())) {
            return "its definition changed";
        }
        List<String> changes = Stream.concat(after.inputs().keySet().stream(), before.inputs().keySet().stream())
                .distinct()
                .filter(name -> !Objects.equals(
                        before.inputs().get(name), after.inputs().get(name)))
                .map(name -> name
                        + (!before.inputs().containsKey(name)
                                ? " is new"
                                : after.inputs().containsKey(name) ? " changed" : " is gone"))
                .toList();
        return changes.stream().limit(3).collect(Collectors.joining(", "))
                + (changes.size() > 3 ? ", and " + (changes.size() - 3) + " more" : "");
    }
}
