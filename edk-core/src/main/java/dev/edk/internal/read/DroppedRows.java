package dev.edk.internal.read;

import dev.edk.diagnostic.Location;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.graph.ImmutablePipeline;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.step.pick.TopByStep;
import dev.edk.internal.step.summary.AggregateStep;
import dev.edk.internal.value.Lists;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rows that one filter or join drops, as pipelines that no template holds: the steps before it, and then its opposite. */
public record DroppedRows(Pipeline rows) {
    private static final Node TRUE = Nodes.literal(Type.BOOLEAN, true);

    /** Of a step, counted from 1, in a pipeline's own chain or in one that it lists. Empty if the step drops none, or has no opposite. */
    public static Optional<DroppedRows> of(Pipeline owner, Pipeline chain, int number) {
        return chain.steps()
                .get(number - 1)
                .opposite()
                .map(step -> new DroppedRows(ImmutablePipeline.of(
                                owner.name(),
                                owner.at(),
                                chain.input(),
                                Stream.concat(chain.steps().stream().limit(number - 1L), Stream.of(step))
                                        .toList())
                        .withUnnamed(owner.unnamed())));
    }

    public Pipeline count() {
        return then(new AggregateStep(
                Location.UNKNOWN,
                Optional.empty(),
                ImmutableNode.Aggregate.of(
                        Aggregation.COUNT, List.of(TRUE), Optional.empty(), false, Location.UNKNOWN)));
    }

    public Pipeline first(long count) {
        return then(new TopByStep(Location.UNKNOWN, List.of(), List.of(), count));
    }

    private Pipeline then(Step step) {
        return ImmutablePipeline.copyOf(rows).withSteps(Lists.append(rows.steps(), step));
    }
}
