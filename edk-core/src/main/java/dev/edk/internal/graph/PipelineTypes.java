package dev.edk.internal.graph;

import dev.edk.diagnostic.Code;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Checks a pipeline's steps and those that it reads without a name, and infers what each sees. */
public final class PipelineTypes {
    private final Function<String, StreamType> streams;
    private final Map<String, VisibleRows> unnamed = new HashMap<>();

    public PipelineTypes(Pipeline pipeline, Function<String, StreamType> streams) {
        this.streams = streams;
        Set<String> later =
                pipeline.unnamed().stream().map(StreamDefinition::name).collect(Collectors.toCollection(HashSet::new));
        for (Pipeline each : pipeline.unnamed()) {
            if (!each.unnamed().isEmpty() || !Collections.disjoint(each.reads(), later)) {
                throw Code.INVALID_TEMPLATE.error(
                        "Steps without a name must be listed flat, each after those that it reads.");
            }
            unnamed.put(each.name(), result(each));
            later.remove(each.name());
        }
    }

    /** What a step sees of a stream that it reads. */
    public VisibleRows of(String stream) {
        return Optional.ofNullable(unnamed.get(stream))
                .orElseGet(() -> VisibleRows.of(
                        stream.equals(Pipeline.NOTHING) ? StreamType.single(Type.BOOLEAN) : streams.apply(stream)));
    }

    /** The rows before the first step, and after each. */
    public List<VisibleRows> stages(Pipeline pipeline) {
        List<VisibleRows> stages = new ArrayList<>(List.of(of(pipeline.input())));
        pipeline.steps()
                .forEach(step -> stages.add(stages.get(stages.size() - 1).then(step, this::of)));
        return stages;
    }

    VisibleRows result(Pipeline pipeline) {
        return stages(pipeline).get(pipeline.steps().size());
    }
}
