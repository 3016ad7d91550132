package dev.edk.type;

/** One term of the order in which a stream's rows are read. */
public record OrderTerm(Type type, boolean descending) {}
