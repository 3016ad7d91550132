package dev.edk.dsl;

import java.util.List;

/** A source of one value. */
public final class SingleSource<E extends Expr<?>> extends TemplatePart {
    private final ValueStream<E> stream;

    SingleSource(Part part, E model) {
        stream = new ValueStream<>(part, () -> model);
    }

    public ValueStream<E> outputStream() {
        return stream;
    }

    @Override
    List<Part> parts() {
        return List.of(stream.part);
    }
}
