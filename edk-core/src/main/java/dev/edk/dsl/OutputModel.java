package dev.edk.dsl;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.graph.expression.Node;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Remembers the row that a step's lambda gave, as the model of the next step's. It stays empty if the step is broken. */
final class OutputModel<E extends Expr<?>> implements Supplier<E> {
    private @Nullable E model;

    Node keep(Binder binder, E result) {
        Node node = binder.close(result);
        model = result;
        return node;
    }

    /** A collection's row is never null, so one that may be absent becomes its nullable columns. */
    Node keepRow(Binder binder, E result) {
        Node node = binder.close(Calls.node(result).type().nullable() ? new Row((Row) result) : result);
        model = result;
        return node;
    }

    @Override
    public E get() {
        return requireNonNull(model);
    }
}
