package dev.edk.dsl;

import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.value.Names;
import java.util.Map;

/** Starts the pipeline {@code Pipeline.<name>}. */
public final class PipelineBuilder {
    private final String name;
    private final Location at;
    private final boolean view;
    private final Map<String, String> descriptions;

    public PipelineBuilder(String name) {
        this(name, Caller.location(), false, Map.of());
    }

    private PipelineBuilder(String name, Location at, boolean view, Map<String, String> descriptions) {
        this.name = name;
        this.at = at;
        this.view = view;
        this.descriptions = descriptions;
    }

    /** A pipeline that has a name and is never stored. Its checks run at each deploy that changes it, and whatever reads it computes it. */
    public PipelineBuilder view() {
        return new PipelineBuilder(name, at, true, descriptions);
    }

    /** Says what the stream is, for {@code stream describe} and the report. A new text rebuilds nothing. */
    public PipelineBuilder describedAs(String text) {
        return new PipelineBuilder(name, at, view, Map.of(StreamDefinition.ITSELF, text.strip()));
    }

    /** Reads a named stream, or goes on from steps that have no name. */
    public <R extends Row> CollectionPipeline<R> from(CollectionStream<R> input) {
        return new CollectionPipeline<>(start(input.draft), input.model, input.watermark);
    }

    public <E extends Expr<?>> ValuePipeline<E> from(ValueStream<E> input) {
        return new ValuePipeline<>(start(input.draft), input::model);
    }

    private StreamDraft start(StreamDraft input) {
        String full = StreamDefinition.PIPELINE + name;
        return StreamDraft.attempt(full, () -> {
            Names.check("pipeline", name);
            return input.checked().startPipeline(full, true, at, view, descriptions);
        });
    }
}
