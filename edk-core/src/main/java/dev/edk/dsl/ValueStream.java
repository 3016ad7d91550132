package dev.edk.dsl;

import java.util.function.Supplier;

/** A datastream of one value: a scalar, or a compound struct. */
public final class ValueStream<E extends Expr<?>> {
    final Part part;
    private final Supplier<E> model;

    ValueStream(Part part, Supplier<E> model) {
        this.part = part;
        this.model = model;
    }

    /** The full name, as in "Writeable.Threshold". */
    public String name() {
        return part.name();
    }

    /** The value, for use in any lambda. The dependency follows it. */
    public E value() {
        return Calls.like(model(), new Binder.Read(part));
    }

    E model() {
        part.checked();
        return model.get();
    }
}
