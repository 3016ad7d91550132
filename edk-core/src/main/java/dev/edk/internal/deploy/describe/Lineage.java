package dev.edk.internal.deploy.describe;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.PipelineTypes;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepOutline;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Follows each column of a stream back to the source columns that its values are computed from. Conditions that only choose rows do not count. */
public final class Lineage {
    private final Graph graph;
    private final Map<String, Map<String, Set<String>>> known = new HashMap<>();

    public Lineage(Graph graph) {
        this.graph = graph;
        known.put(StreamDefinition.Pipeline.NOTHING, Map.of());
        graph.streams().forEach(stream -> known.put(stream.name(), trace(stream)));
    }

    /** The origins, as in "Source.Orders.quantity", of one of a stream's flat columns. */
    public Set<String> of(String stream, String column) {
        Map<String, Set<String>> origins = variables(stream);
        Field part = graph.type(stream).shownKeyColumns(Map.of()).get(column);
        return part == null
                ? origins.getOrDefault(Scope.ROW + column, Set.of())
                : origins.getOrDefault(Scope.KEY + "." + part.name(), origins.getOrDefault(Scope.KEY, Set.of()));
    }

    private Map<String, Set<String>> variables(String stream) {
        return requireNonNull(known.get(stream));
    }

    private Map<String, Set<String>> trace(StreamDefinition stream) {
        if (stream instanceof StreamDefinition.Pipeline pipeline) {
            PipelineTypes types = new PipelineTypes(pipeline, graph::type);
            pipeline.unnamed().forEach(chain -> known.put(chain.name(), follow(chain, types)));
            Map<String, Set<String>> origins = new HashMap<>(follow(pipeline, types));
            origins.keySet().removeIf(EarlierRows::isEarlier);
            return origins;
        }
        StreamType type = graph.type(stream.name());
        Map<String, Set<String>> origins = new HashMap<>();
        type.columns()
                .forEach(column -> origins.put(
                        Scope.ROW + column.name(),
                        Set.of(type.compound() ? stream.name() + "." + column.name() : stream.name())));
        type.keyName().ifPresent(name -> origins.put(Scope.KEY, Set.of(stream.name() + "." + name)));
        return origins;
    }

    private Map<String, Set<String>> follow(StreamDefinition.Pipeline chain, PipelineTypes types) {
        List<VisibleRows> stages = types.stages(chain);
        Map<String, Set<String>> origins = variables(chain.input());
        for (int i = 0; i < chain.steps().size(); i++) {
            Step step = chain.steps().get(i);
            Map<String, Set<String>> right = step instanceof Step.Join join ? variables(join.stream()) : Map.of();
            Map<String, Set<String>> earlier =
                    EarlierRows.after(step, stages.get(i).stage(), origins, right);
            origins = after(step, stages.get(i).stage(), origins, right);
            origins.keySet().removeIf(EarlierRows::isEarlier);
            origins.putAll(earlier);
        }
        return origins;
    }

    private Map<String, Set<String>> after(
            Step step, int stage, Map<String, Set<String>> before, Map<String, Set<String>> right) {
        Map<String, Set<String>> scope = new HashMap<>(before);
        if (step instanceof Step.Concatenate || step instanceof Step.Union) {
            StepOutline.of(step)
                    .named()
                    .forEach(other -> variables(other)
                            .forEach((name, origins) -> scope.merge(name, origins, (a, b) -> unite(Stream.of(a, b)))));
            return scope;
        }
        right.forEach((name, origins) -> scope.put(EarlierRows.withinJoin(stage, name), origins));
        if (step instanceof Step.Disaggregate spread) {
            List.of(Scope.ITEM, Scope.ITEM_KEY).forEach(name -> scope.put(name, origins(spread.items(), before)));
        }
        Optional<Node> key = step instanceof Step.Crosstab table
                ? Optional.of(ImmutableNode.Struct.of(
                        List.of("row", "column", "margin"),
                        List.of(table.row(), table.column(), Nodes.literal(Type.STRING, ""))))
                : StepOutline.key(step);
        Map<String, Set<String>> next = new HashMap<>(before);
        key.ifPresent(node -> {
            next.keySet().removeIf(name -> name.startsWith(Scope.KEY));
            next.put(Scope.KEY, origins(node, scope));
            spread(node, Scope.KEY + ".", scope, next);
        });
        if (step instanceof Step.Versions) {
            Set<String> time = next.getOrDefault(Scope.KEY + "." + Step.Versions.FROM, Set.of());
            List.of(Step.Versions.FROM, Step.Versions.TO).forEach(name -> next.put(Scope.ROW + name, time));
        }
        if (step instanceof Step.Rollup) {
            // Its level counts keys, and is computed from none.
            next.remove(Scope.KEY);
        }
        StepOutline.value(step).ifPresent(value -> {
            next.keySet().removeIf(name -> name.startsWith(Scope.ROW));
            spread(
                    key.map(node -> Nodes.substitute(value, Map.of(Nodes.variable(Scope.GROUP, node.type()), node)))
                            .orElse(value),
                    Scope.ROW,
                    scope,
                    next);
        });
        return next;
    }

    private void spread(Node value, String prefix, Map<String, Set<String>> scope, Map<String, Set<String>> into) {
        List<Field> columns = StreamType.single(value.type()).columns();
        List<Node> nodes = Nodes.spread(value);
        IntStream.range(0, nodes.size())
                .forEach(i -> into.put(prefix + columns.get(i).name(), origins(nodes.get(i), scope)));
    }

    private Set<String> origins(Node node, Map<String, Set<String>> scope) {
        if (node instanceof Node.Variable variable) {
            return scope.getOrDefault(variable.name(), Set.of());
        }
        if (node instanceof Node.Get get
                && get.struct() instanceof Node.StreamValue value
                && variables(value.stream()).containsKey(Scope.ROW + get.field())) {
            return requireNonNull(variables(value.stream()).get(Scope.ROW + get.field()));
        }
        return unite(
                node instanceof Node.StreamValue value
                        ? variables(value.stream()).values().stream()
                        : node.children().stream().map(child -> origins(child, scope)));
    }

    private static Set<String> unite(Stream<Set<String>> sets) {
        return sets.flatMap(Set::stream).collect(Collectors.toCollection(TreeSet::new));
    }
}
