package dev.edk.internal.graph.expression;

/** How much each row counts in an aggregation. It counts as so many rows, or for a {@code survey} only relative to the other rows. */
public record Weight(Node value, boolean survey) {}
