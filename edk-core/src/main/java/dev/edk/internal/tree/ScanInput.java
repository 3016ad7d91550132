package dev.edk.internal.tree;

import java.util.Optional;

/** What a scan reads. */
public sealed interface ScanInput {
    /** A named stream. */
    record Named(String stream) implements ScanInput {}

    /** One row without columns. */
    record OneRow() implements ScanInput {}

    /** A view that the run has defined already, of about so many rows. */
    record View(String name, long rows) implements ScanInput {}

    default Optional<String> streamName() {
        return this instanceof Named named ? Optional.of(named.stream) : Optional.empty();
    }
}
