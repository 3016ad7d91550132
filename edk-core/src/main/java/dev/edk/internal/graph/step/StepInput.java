package dev.edk.internal.graph.step;

import dev.edk.internal.graph.expression.Typing;
import dev.edk.type.StreamType;
import java.util.function.Function;

/** What a step is checked against: its input, and the other streams by name. */
public record StepInput(VisibleRows visible, Function<String, VisibleRows> streams) {
    public StreamType type() {
        return visible.type();
    }

    public Scope scope() {
        return Scope.of(visible, streams);
    }

    /** The type of another stream, which must be a collection. */
    public StreamType collection(String stream) {
        return requireCollection(streams.apply(stream).type(), stream);
    }

    static StreamType requireCollection(StreamType type, String what) {
        Typing.require(type.keyed(), what + " must be a collection, but is " + type + ".");
        return type;
    }
}
