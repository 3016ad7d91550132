package dev.edk.internal.workspace.record;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.graph.step.Level;

/** Something that a run reported. */
public record Message(Level level, Diagnostic diagnostic) {}
