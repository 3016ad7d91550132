package dev.edk.internal.graph.expression;

/** How much each row counts in an aggregation: as so many rows, or in a {@code survey} only beside the others. */
public record Weight(Node value, boolean survey) {}
