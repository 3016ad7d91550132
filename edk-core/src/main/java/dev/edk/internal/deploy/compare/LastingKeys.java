package dev.edk.internal.deploy.compare;

import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.step.JoinKind;
import dev.edk.internal.graph.step.Step;
import java.util.List;
import java.util.Optional;

/** Tells the keys that are made of values from those that hold a row's position, which shifts when an earlier row comes or goes. */
record LastingKeys(Graph graph) {
    boolean has(String stream) {
        return has(stream, List.of());
    }

    /** {@code unnamed} are the chains of steps that the reader of this one holds. */
    private boolean has(String name, List<StreamDefinition.Pipeline> unnamed) {
        if (name.equals(StreamDefinition.Pipeline.NOTHING)) {
            return true;
        }
        Optional<StreamDefinition.Pipeline> chain =
                unnamed.stream().filter(each -> each.name().equals(name)).findFirst();
        if (chain.isPresent()) {
            return has(chain.get(), unnamed);
        }
        return graph.stream(name) instanceof StreamDefinition.Pipeline pipeline
                ? has(pipeline, pipeline.unnamed())
                : !graph.type(name).keyed() || graph.type(name).keyName().isPresent();
    }

    private boolean has(StreamDefinition.Pipeline pipeline, List<StreamDefinition.Pipeline> unnamed) {
        for (int i = pipeline.steps().size() - 1; i >= 0; i--) {
            Step step = pipeline.steps().get(i);
            if (makesKey(step)) {
                return true;
            }
            if (step instanceof Step.Join join && join.kind() == JoinKind.RIGHT) {
                return has(join.stream(), unnamed);
            }
            if (step instanceof Step.Union
                    || (step instanceof Step.Join join && join.kind().pairsKeys() && !has(join.stream(), unnamed))
                    || (step instanceof Step.Concatenate all
                            && !all.streams().values().stream().allMatch(other -> has(other, unnamed)))) {
                return false;
            }
        }
        return has(pipeline.input(), unnamed);
    }

    private static boolean makesKey(Step step) {
        return step instanceof Step.Aggregate
                || step instanceof Step.Rollup
                || step instanceof Step.Crosstab
                || step instanceof Step.FillGaps
                || step instanceof Step.Versions
                || step instanceof Step.KeyBy;
    }
}
