package dev.edk.diagnostic;

/** Something that a run reported. */
public record Message(Level level, Diagnostic diagnostic) {}
