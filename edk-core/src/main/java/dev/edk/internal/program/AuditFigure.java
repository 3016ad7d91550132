package dev.edk.internal.program;

import dev.edk.internal.tree.Origin;
import java.util.Optional;
import java.util.stream.Stream;

/** An audit figure of a step: one count less another, either of which may be nothing. The subject is an aggregation or a grouper, or empty. */
public record AuditFigure(Origin origin, String subject, String name, Optional<Count> count, Optional<Count> less) {
    public Stream<Count> counts() {
        return Stream.concat(count.stream(), less.stream());
    }
}
