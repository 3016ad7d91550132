package dev.edk.dsl;

import org.jspecify.annotations.Nullable;

/**
 * The author's own function of one value, used through {@link Expressions#Apply}. For several values, its input is a {@link Schema}
 * record. A null gives null without a call. An engine may call it any number of times for a row, in any order.
 */
public non-sealed interface ScalarFunction<I extends Expr<?>, V, O extends Expr<?>, R> extends Custom<I, V, O, R> {
    /** An exception fails the deploy, and names the row. */
    @Nullable
    R apply(V value);
}
