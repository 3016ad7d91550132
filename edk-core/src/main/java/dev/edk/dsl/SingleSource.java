package dev.edk.dsl;

import java.util.List;

/** A source of one value. */
public final class SingleSource<E extends Expr<?>> extends TemplatePart {
    private final ValueStream<E> stream;

    SingleSource(StreamDraft part, E model) {
        stream = new ValueStream<>(part, () -> model);
    }

    public ValueStream<E> outputStream() {
        return stream;
    }

    @Override
    List<StreamDraft> parts() {
        return List.of(stream.part);
    }
}
