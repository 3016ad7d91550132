package dev.edk.internal.format.intake;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.engine.Written;
import java.util.List;
import java.util.Optional;

/** A file as Parquet: its rows, those that were rejected if the source rejects any, and what the author should know. */
public record Loaded(Written rows, Optional<Written> rejected, List<Diagnostic> notes) {
    public Loaded withNotes(List<Diagnostic> others) {
        return new Loaded(rows, rejected, others);
    }
}
