package dev.edk.dsl;

import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.ImmutableStreamDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.value.Names;
import java.util.List;

/** Starts the pipeline {@code Pipeline.<name>}. */
public final class PipelineBuilder {
    private final String name;
    private final Location at = Caller.location();

    public PipelineBuilder(String name) {
        this.name = name;
    }

    public <R extends Row> CollectionPipeline<R> from(CollectionStream<R> input) {
        return new CollectionPipeline<>(start(input.part), () -> input.model, input.watermark);
    }

    public <E extends Expr<?>> ValuePipeline<E> from(ValueStream<E> input) {
        return new ValuePipeline<>(start(input.part), input::model);
    }

    private Part start(Part input) {
        String full = StreamDefinition.PIPELINE + name;
        return Part.attempt(full, () -> {
            Names.check("pipeline", name);
            return Part.of(
                    ImmutableStreamDefinition.Pipeline.of(full, at, input.name(), List.of()),
                    input.type(),
                    List.of(input));
        });
    }
}
