package dev.edk.internal.step;

import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.type.StreamType;
import java.util.Optional;

/** Where a step is lowered: after its input, to rows of its output's type. {@code right} is a join's other side. */
public record StepSite(Script script, Stage input, Optional<Stage> right, StreamType output) {
    /** The input's rows, for the step to add operations to. */
    public Rows rows() {
        return Rows.of(script, input);
    }
}
