package dev.edk.internal.deploy.describe;

import dev.edk.diagnostic.Text;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.PipelineTypes;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepOutline;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Says, for each derived column of a stream, how it was computed and from what. */
public final class Descriptions {
    private final Graph graph;
    private final StreamDefinition.Pipeline owner;
    private final UnnamedSteps unnamed;
    private final PipelineTypes types;

    private Descriptions(Graph graph, StreamDefinition.Pipeline owner) {
        this.graph = graph;
        this.owner = owner;
        this.unnamed = new UnnamedSteps(owner);
        this.types = new PipelineTypes(owner, graph::type);
    }

    /** By column. */
    public static Map<String, String> of(Graph graph, String name) {
        Map<String, String> columns = new LinkedHashMap<>();
        columnsOf(graph, name).forEach((variable, text) -> columns.put(variable.substring(Scope.ROW.length()), text));
        return columns;
    }

    /** By variable, without those of earlier rows. */
    private static Map<String, String> columnsOf(Graph graph, String name) {
        if (!(graph.has(name) && graph.stream(name) instanceof StreamDefinition.Pipeline pipeline)) {
            return Map.of();
        }
        Map<String, String> described = new LinkedHashMap<>(new Descriptions(graph, pipeline).after(pipeline));
        described.keySet().removeIf(EarlierRows::isEarlier);
        return described;
    }

    private Map<String, String> read(String stream) {
        return unnamed.find(stream).map(this::after).orElseGet(() -> columnsOf(graph, stream));
    }

    private Map<String, String> after(StreamDefinition.Pipeline chain) {
        Map<String, String> described = read(chain.input());
        List<VisibleRows> stages = types.stages(chain);
        for (int i = 0; i < chain.steps().size(); i++) {
            Step step = chain.steps().get(i);
            int stage = stages.get(i).stage();
            Map<String, String> right = step instanceof Step.Join join ? read(join.stream()) : Map.of();
            Map<String, String> scope = new HashMap<>(described);
            right.forEach((name, text) -> scope.put(EarlierRows.withinJoin(stage, name), text));
            Map<String, String> next = EarlierRows.after(step, stage, described, right);
            Optional<Node> value = StepOutline.value(step);
            if (value.isPresent()) {
                next.putAll(columns(
                        value.get(), context(step) + ", in " + owner.name() + " over " + unnamed.start(chain), scope));
            } else {
                described.forEach((name, text) -> {
                    if (!EarlierRows.isEarlier(name)) {
                        next.put(name, text);
                    }
                });
            }
            described = next;
        }
        return described;
    }

    private static String context(Step step) {
        if (step instanceof Step.Aggregate || step instanceof Step.Rollup) {
            return StepOutline.key(step)
                            .map(key -> " for each group of " + Formula.of(key))
                            .orElse(" over all rows")
                    + (step instanceof Step.Rollup ? " and each subtotal" : "");
        }
        return step instanceof Step.Join join ? " with right from " + join.stream() : "";
    }

    /** A column that is only passed on keeps what was said of it. */
    private Map<String, String> columns(Node value, String context, Map<String, String> scope) {
        Map<String, String> described = new LinkedHashMap<>();
        List<Field> columns = StreamType.single(value.type()).columns();
        List<Node> nodes = Nodes.spread(value);
        for (int i = 0; i < nodes.size(); i++) {
            String column = Scope.ROW + columns.get(i).name();
            if (nodes.get(i) instanceof Node.Variable variable
                    && variable.name().equals(column)) {
                Optional.ofNullable(scope.get(column)).ifPresent(text -> described.put(column, text));
                continue;
            }
            String inputs = Nodes.all(nodes.get(i))
                    .flatMap(node -> node instanceof Node.Variable variable
                            ? Stream.ofNullable(scope.get(variable.name()))
                                    .map(text -> "; " + Formula.of(node) + " = " + Text.shorten(text, 500))
                            : Stream.<String>empty())
                    .distinct()
                    .collect(Collectors.joining());
            described.put(column, unnamed.inWords(Formula.of(nodes.get(i)) + context) + inputs);
        }
        return described;
    }
}
