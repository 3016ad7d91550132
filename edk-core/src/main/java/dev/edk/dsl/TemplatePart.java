package dev.edk.dsl;

import dev.edk.internal.graph.SinkDefinition;
import java.util.List;
import java.util.Optional;

/** A source, a named stream or a sink: what {@link Template#of} takes. */
public abstract class TemplatePart {
    TemplatePart() {}

    /** The streams that it brings. */
    abstract List<StreamDraft> drafts();

    Optional<SinkDefinition> sink() {
        return Optional.empty();
    }
}
