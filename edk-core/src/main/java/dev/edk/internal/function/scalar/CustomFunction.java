package dev.edk.internal.function.scalar;

import static dev.edk.internal.function.Accepts.ANY;
import static dev.edk.internal.function.Accepts.CODE;
import static dev.edk.internal.function.Descriptor.Trait.FALLIBLE;
import static dev.edk.internal.function.Descriptor.does;

import dev.edk.internal.function.Descriptor;
import dev.edk.internal.function.Operator;

/** The call of a function in the author's own Java. */
public enum CustomFunction implements Operator {
    APPLY;

    private static final Descriptor DESCRIPTOR = does("What the author's own `ScalarFunction` gives.")
            .takes(ANY, CODE)
            .gives("as declared", o -> o.code(1).result())
            .with(FALLIBLE);

    @Override
    public Descriptor descriptor() {
        return DESCRIPTOR;
    }
}
