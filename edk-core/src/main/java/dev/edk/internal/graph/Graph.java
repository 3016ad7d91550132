package dev.edk.internal.graph;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Headers;
import dev.edk.internal.value.Lists;
import dev.edk.type.StreamType;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** A whole template, checked: names are unique, reads resolve without a cycle, and every stream has its inferred type. */
public final class Graph {
    private final Map<String, StreamDefinition> streams = new LinkedHashMap<>();
    private final Map<String, StreamType> types = new HashMap<>();
    private final List<SinkDefinition> sinks;
    private final Secrets secrets;
    private final boolean snakeCase;

    /** Reports all independent problems together. */
    public Graph(List<StreamDefinition> definitions, List<SinkDefinition> sinks) {
        this(definitions, sinks, Secrets.NONE, false);
    }

    /** {@code snakeCase} is for exports: see {@link #headers}. The sinks have their headers already. */
    public Graph(List<StreamDefinition> definitions, List<SinkDefinition> sinks, Secrets secrets, boolean snakeCase) {
        this.snakeCase = snakeCase;
        this.sinks = List.copyOf(sinks);
        this.secrets = secrets;
        Problems problems = new Problems();
        problems.addAll(duplicates(definitions));
        Map<String, StreamDefinition> named = new LinkedHashMap<>();
        definitions.forEach(each -> named.putIfAbsent(each.name(), secrets.marked(each)));
        Map<String, List<String>> reads = new LinkedHashMap<>();
        named.forEach((name, definition) -> reads.put(name, definition.reads()));
        for (String name : inOrder(named, reads, problems)) {
            StreamDefinition definition = requireNonNull(named.get(name));
            streams.put(name, definition);
            try {
                for (String input : definition.reads()) {
                    resolve(input, named.keySet());
                }
                // An input without a type has had its own problem reported.
                if (types.keySet().containsAll(definition.reads())) {
                    types.put(name, definition.inferType(this));
                }
            } catch (EdkException e) {
                problems.addAll(
                        e.at(definition.at()).map(each -> each.inStream(name)).diagnostics());
            }
        }
        Set<String> sinkNames = new HashSet<>();
        for (SinkDefinition sink : sinks) {
            try {
                if (!sinkNames.add(sink.name())) {
                    throw Code.DUPLICATE_NAME.error("Two sinks are named " + Text.quote(sink.name()) + ".");
                }

                sink.sheets().forEach(this::checkSheet);
                if (sink.sheets().stream().map(SinkDefinition.Sheet::stream).allMatch(types::containsKey)) {
                    sink.check(this);
                }
            } catch (EdkException e) {
                problems.addAll(e.at(sink.at()).diagnostics());
            }
        }
        problems.throwIfAny();
    }

    private void checkSheet(SinkDefinition.Sheet sheet) {
        resolve(sheet.stream(), streams.keySet());
        if (types.containsKey(sheet.stream())) {
            Scope scope = Scope.of(VisibleRows.of(type(sheet.stream())), other -> {
                throw Code.MISPLACED.error("A sink's order cannot read another stream.");
            });
            sheet.order().forEach(key -> scope.check(key.value(), Scope.Place.ROW));
        }
    }

    private static void resolve(String name, Set<String> names) {
        if (!names.contains(name)) {
            throw Code.UNKNOWN_COLUMN
                    .because("The template has no stream " + Text.quote(name) + ".")
                    .withHelp("Define it.")
                    .suggesting(name, names)
                    .error();
        }
    }

    /** The clashes of names. A source and a pipeline cannot share one. */
    public static List<Diagnostic> duplicates(List<StreamDefinition> definitions) {
        Map<String, StreamDefinition> owners = new HashMap<>();
        List<Diagnostic> clashes = new ArrayList<>();
        for (StreamDefinition each : definitions) {
            StreamDefinition first = owners.putIfAbsent(
                    StreamNames.bare(each.name()).equals(each.name()) ? each.name() : "." + each.shortName(), each);
            if (first != null) {
                clashes.add(Code.DUPLICATE_NAME
                        .because("Two different sources or pipelines are named " + Text.quote(each.shortName())
                                + ". The other is at " + first.at().withCallers() + ".")
                        .at(each.at()));
            }
        }
        return clashes;
    }

    /** Each stream after those that it reads, and otherwise as given. */
    private static List<String> inOrder(
            Map<String, StreamDefinition> named, Map<String, List<String>> reads, Problems problems) {
        Set<String> done = new LinkedHashSet<>();
        for (String root : reads.keySet()) {
            List<String> path = new ArrayList<>(List.of(root));
            while (!path.isEmpty()) {
                String name = path.get(path.size() - 1);
                Optional<String> next = requireNonNull(reads.get(name)).stream()
                        .filter(input -> reads.containsKey(input) && !done.contains(input))
                        .findFirst();
                if (next.isPresent() && !path.contains(next.get())) {
                    path.add(next.get());
                    continue;
                }
                next.ifPresent(again -> problems.add(Code.CYCLE
                        .because("These streams form a cycle: "
                                + String.join(" reads ", path.subList(path.indexOf(again), path.size())) + " reads "
                                + again + ".")
                        .at(requireNonNull(named.get(name)).at())));
                done.add(path.remove(path.size() - 1));
            }
        }
        return List.copyOf(done);
    }

    /** Every stream, each after those that it reads. */
    public List<StreamDefinition> streams() {
        return List.copyOf(streams.values());
    }

    public List<SinkDefinition> sinks() {
        return sinks;
    }

    public Secrets secrets() {
        return secrets;
    }

    public boolean snakeCase() {
        return snakeCase;
    }

    /** The names that an export gives to flat columns of this type, where they are not their own. */
    public Map<String, String> headers(StreamType type) {
        return snakeCase ? SnakeCase.headers(type, Map.of()) : Map.of();
    }

    public boolean has(String name) {
        return streams.containsKey(name);
    }

    public StreamDefinition stream(String name) {
        return requireNonNull(streams.get(name), name);
    }

    public StreamType type(String name) {
        return requireNonNull(types.get(name), name);
    }

    /** The former names of a stream's columns, as it or any stream that it is made from declares them. */
    public Map<String, List<String>> formerColumns(String name) {
        Map<String, List<String>> former = new HashMap<>();
        Set<String> seen = new HashSet<>();
        for (Deque<String> next = new ArrayDeque<>(List.of(name)); !next.isEmpty(); ) {
            StreamDefinition stream = stream(next.remove());
            if (seen.add(stream.name())) {
                // A name that the stream still has stands for another column, unless the declaring stream has reused
                // it.
                stream.histories()
                        .forEach((column, history) -> former.merge(
                                column,
                                history.formerly().stream()
                                        .filter(old -> !hasColumn(name, old) || hasColumn(stream.name(), old))
                                        .toList(),
                                Lists::concat));
                next.addAll(stream.reads());
            }
        }
        return former;
    }

    private boolean hasColumn(String stream, String name) {
        return type(stream).columns().stream()
                .anyMatch(column -> Headers.loose(column.name()).equals(Headers.loose(name)));
    }

    /** For each pipeline that keeps versions, their key and time. Columns go by their bare names, in whichever earlier row they are. */
    public Map<String, Node> versionKeys() {
        Map<String, Node> keys = new LinkedHashMap<>();
        for (StreamDefinition stream : streams()) {
            stream.allSteps()
                    .flatMap(step -> step.versionKey().stream())
                    .forEach(key -> keys.put(stream.name(), Nodes.rewrite(key, Graph::bareVariable)));
        }
        return keys;
    }

    private static Optional<Node> bareVariable(Node node) {
        return node instanceof Node.Variable variable
                ? Optional.of(Nodes.variable(
                        Nodes.originalName(variable.name()), node.type().orNull()))
                : Optional.empty();
    }
}
