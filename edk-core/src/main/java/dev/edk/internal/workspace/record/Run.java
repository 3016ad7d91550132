package dev.edk.internal.workspace.record;

import java.util.List;

/** One computation of a stream. */
public record Run(String started, long millis, List<Figure> figures, List<Message> messages) {}
