package dev.edk.dsl;

/** What rows can be ordered by: an expression, which sorts ascending, or an {@link Order}. Null comes last in either direction. */
public sealed interface Sortable permits Expr, Order {}
