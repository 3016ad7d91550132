package dev.edk.type;

/** A named part of a type: a column, a struct's field or a variant's case. */
public record Field(String name, Type type) {}
