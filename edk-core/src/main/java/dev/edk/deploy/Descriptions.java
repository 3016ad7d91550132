package dev.edk.deploy;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Text;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepOutline;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** Says, for each derived column of a stream, how it was computed and from what. */
final class Descriptions {
    private Descriptions() {}

    static Map<String, String> of(Graph graph, String name) {
        if (!(graph.stream(name) instanceof StreamDefinition.Pipeline pipeline)) {
            return Map.of();
        }
        Map<String, String> described = of(graph, pipeline.input());
        for (Step step : pipeline.steps()) {
            Optional<Node> value = StepOutline.value(step);
            if (value.isEmpty()) {
                continue;
            }
            Map<String, String> next = new LinkedHashMap<>();
            List<Field> columns = StreamType.single(value.get().type()).columns();
            List<Node> nodes = Nodes.spread(value.get());
            String context = step instanceof Step.Aggregate aggregate
                    ? aggregate
                            .key()
                            .map(key -> " for each group of " + Formula.of(key))
                            .orElse(" over all rows")
                    : step instanceof Step.Join join ? " with right from " + join.stream() : "";
            for (int i = 0; i < nodes.size(); i++) {
                Node node = nodes.get(i);
                if (node instanceof Node.Variable variable
                        && variable.name().equals(Scope.ROW + columns.get(i).name())) {
                    Optional.ofNullable(described.get(columns.get(i).name()))
                            .ifPresent(text -> next.put(Formula.of(variable), text));
                    continue;
                }
                Map<String, String> earlier = described;
                String inputs = Nodes.all(node)
                        .filter(Node.Variable.class::isInstance)
                        .map(Formula::of)
                        .distinct()
                        .filter(earlier::containsKey)
                        .map(input -> "; " + input + " = " + Text.shorten(requireNonNull(earlier.get(input)), 500))
                        .collect(Collectors.joining());
                next.put(
                        columns.get(i).name(),
                        Formula.of(node) + context + ", in " + name + " over " + pipeline.input() + inputs);
            }
            described = next;
        }
        return described;
    }
}
