package dev.edk.internal.tree;

import java.util.Optional;

/** What a scan reads. */
public sealed interface ScanInput {
    /** A named stream. If it is {@code batched}, each row has the number of its batch, and a run may give only some batches. */
    record Named(String stream, boolean batched) implements ScanInput {}

    /** One row without columns. */
    record OneRow() implements ScanInput {}

    /** One of the tables that a pipeline keeps for its later runs. */
    record KeptRows(int table) implements ScanInput {}

    /** The keys that a change affects, by one of a pipeline's indexes. */
    record Affected(int index) implements ScanInput {}

    default Optional<String> streamName() {
        return this instanceof Named named ? Optional.of(named.stream) : Optional.empty();
    }
}
