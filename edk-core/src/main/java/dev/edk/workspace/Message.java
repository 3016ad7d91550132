package dev.edk.workspace;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.graph.Level;

/** Something that a run reported. */
public record Message(Level level, Diagnostic diagnostic) {}
