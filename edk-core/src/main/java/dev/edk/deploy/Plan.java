package dev.edk.deploy;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;

/** What a change will do, as plain data, in the order of doing it. {@code warnings} name the damaged files that it replaces. */
record Plan(List<Item> items, List<StoredStream> removed, List<Diagnostic> warnings) {
    /** A file of a source. {@code origin} is its path within the source's folder, or empty for a source of one file. */
    record Input(Path path, String shown, String origin, String content) {}

    /** One stream. {@code ready} is its outcome where that needs no work, and {@code before} is what the workspace had. */
    record Item(
            StreamDefinition definition,
            Layout layout,
            Identity identity,
            Action action,
            String reason,
            Optional<StoredStream> before,
            Optional<StoredStream> ready,
            List<Input> inputs,
            Optional<Refresh> refresh) {
        Item(
                StreamDefinition definition,
                Layout layout,
                Identity identity,
                Action action,
                String reason,
                Optional<StoredStream> before,
                Optional<StoredStream> ready,
                List<Input> inputs) {
            this(definition, layout, identity, action, reason, before, ready, inputs, Optional.empty());
        }

        Item refreshedBy(Refresh plan) {
            return new Item(
                    definition,
                    layout,
                    identity,
                    plan.reuses() ? Action.MERGED : action,
                    reason,
                    before,
                    ready,
                    inputs,
                    Optional.of(plan));
        }

        String name() {
            return definition.name();
        }

        List<String> waitingFor() {
            return ready.map(StoredStream::waitingFor).orElse(List.of());
        }
    }
}
