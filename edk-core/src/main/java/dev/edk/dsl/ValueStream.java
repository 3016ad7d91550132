package dev.edk.dsl;

import java.util.List;
import java.util.function.Supplier;

/** A datastream of one value: a scalar, or a compound struct. */
public sealed class ValueStream<E extends Expr<?>> extends TemplatePart permits ValuePipeline {
    final StreamDraft part;
    final Supplier<E> model;

    ValueStream(StreamDraft part, Supplier<E> model) {
        this.part = part;
        this.model = model;
    }

    /** The full name, as in "Writeable.Threshold". */
    public final String name() {
        return part.name();
    }

    /** The value, for use in any lambda. The dependency follows it. */
    public final E value() {
        return Calls.like(model(), new Binder.Read(part));
    }

    @Override
    final List<StreamDraft> parts() {
        return List.of(part);
    }

    final E model() {
        part.checked();
        return model.get();
    }
}
