package dev.edk.internal.graph;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Text;
import dev.edk.internal.graph.expression.Typing;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepTypes;
import dev.edk.internal.value.Names;
import dev.edk.type.StreamType;
import java.util.Arrays;
import java.util.Optional;

/** Checks a stream's definition and infers its type, given those of its inputs. */
record StreamTypes(Graph graph) implements StreamDefinition.Visitor<StreamType> {
    private static void named(StreamDefinition stream, String... prefixes) {
        Names.check("stream", stream.shortName());
        if (Arrays.stream(prefixes).noneMatch(stream.name()::startsWith)) {
            throw Code.INVALID_NAME
                    .because("The name of this kind of stream starts with " + Text.quote(prefixes[0]) + ".")
                    .error();
        }
    }

    @Override
    public StreamType writeable(StreamDefinition.Writeable stream) {
        named(stream, StreamDefinition.WRITEABLE);
        stream.initial()
                .ifPresent(initial -> Typing.require(
                        initial.type().equals(stream.type().whole()),
                        "The default is " + initial.type() + ", but the stream is " + stream.type() + "."));
        return stream.type();
    }

    @Override
    public StreamType fileSource(StreamDefinition.FileSource stream) {
        named(stream, StreamDefinition.SOURCE);
        return stream.keyStep()
                .map(step -> StepTypes.output(step, stream.positioned(), other -> {
                    throw Code.MISPLACED
                            .because("A source's key cannot read another stream.")
                            .error();
                }))
                .orElse(stream.positioned());
    }

    @Override
    public StreamType rejectedRows(StreamDefinition.RejectedRows stream) {
        named(stream, StreamDefinition.REJECTED);
        if (graph.stream(stream.reads().get(0)) instanceof StreamDefinition.FileSource source
                && source.options().rejectedShare().isPresent()) {
            return source.positioned().withValue(StreamDefinition.RejectedRows.ROW);
        }
        throw Code.INVALID_TEMPLATE.because("Its source does not reject rows.").error();
    }

    @Override
    public StreamType external(StreamDefinition.External stream) {
        named(stream, StreamDefinition.SOURCE);
        return StreamType.collection(StreamDefinition.FILE_AND_ROW, Optional.empty(), stream.row());
    }

    @Override
    public StreamType query(StreamDefinition.Query stream) {
        return fileSource(stream.dumped());
    }

    @Override
    public StreamType pipeline(StreamDefinition.Pipeline stream) {
        named(stream, StreamDefinition.PIPELINE, StreamDefinition.REJECTED);
        StreamType type = graph.type(stream.input());
        for (Step step : stream.steps()) {
            type = StepTypes.output(step, type, graph::type);
        }
        return type;
    }
}
