package dev.edk.internal.deploy.read;

import dev.edk.diagnostic.Location;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.graph.ImmutableStreamDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.ImmutableStep;
import dev.edk.internal.graph.step.JoinKind;
import dev.edk.internal.graph.step.Step;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The rows that one filter or join drops, as pipelines that no template holds: the steps before it, and then its opposite. */
public record DroppedRows(StreamDefinition.Pipeline rows) {
    private static final Node TRUE = Nodes.literal(Type.BOOLEAN, true);

    /** Of a step, counted from 1, in a pipeline's own chain or in one that it lists. Empty if the step drops none, or has no opposite. */
    public static Optional<DroppedRows> of(
            StreamDefinition.Pipeline owner, StreamDefinition.Pipeline chain, int number) {
        return opposite(chain.steps().get(number - 1))
                .map(step -> new DroppedRows(ImmutableStreamDefinition.Pipeline.of(
                                owner.name(),
                                owner.at(),
                                chain.input(),
                                Stream.concat(chain.steps().stream().limit(number - 1L), Stream.of(step))
                                        .toList())
                        .withUnnamed(owner.unnamed())));
    }

    private static Optional<Step> opposite(Step step) {
        if (step instanceof Step.Filter filter) {
            Node kept = ImmutableNode.Call.of(LogicFunction.EQUAL_TO, List.of(filter.condition(), TRUE), step.at());
            return Optional.of(ImmutableStep.Filter.of(
                    step.at(), ImmutableNode.Call.of(LogicFunction.NOT, List.of(kept), step.at())));
        }
        if (step instanceof Step.Join join
                && !join.kind().keepsUnmatchedLeft()
                && join.kind() != JoinKind.LOOKUP
                && (!join.on().isEmpty() || join.condition().isPresent())) {
            return Optional.of(ImmutableStep.Join.copyOf(join)
                    .withKind(join.kind() == JoinKind.ANTI ? JoinKind.SEMI : JoinKind.ANTI)
                    .withValue(Optional.empty()));
        }
        return step instanceof Step.Lateness late && !late.keepsLate()
                ? Optional.of(ImmutableStep.Lateness.copyOf(late).withKeepsLate(true))
                : Optional.empty();
    }

    public StreamDefinition.Pipeline count() {
        return then(ImmutableStep.Aggregate.of(
                Location.UNKNOWN,
                Optional.empty(),
                ImmutableNode.Aggregate.of(
                        Aggregation.COUNT, List.of(TRUE), Optional.empty(), false, Location.UNKNOWN)));
    }

    public StreamDefinition.Pipeline first(long count) {
        return then(ImmutableStep.TopBy.of(Location.UNKNOWN, List.of(), List.of(), count));
    }

    private StreamDefinition.Pipeline then(Step step) {
        return ImmutableStreamDefinition.Pipeline.copyOf(rows)
                .withSteps(Stream.concat(rows.steps().stream(), Stream.of(step)).toList());
    }
}
