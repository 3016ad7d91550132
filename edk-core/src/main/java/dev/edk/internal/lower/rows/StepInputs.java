package dev.edk.internal.lower.rows;

import dev.edk.internal.graph.Pipeline;
import dev.edk.type.StreamType;
import java.time.Instant;
import java.util.List;

/** The other streams that a step reads: stored ones, views, and steps without a name. */
public interface StepInputs {
    /** Its rows, under names that nothing else in the program has. */
    Stage read(String stream);

    /** The named streams on whose content its rows depend. */
    List<String> contents(String stream);

    /** The steps without a name that make its rows from those. */
    List<Pipeline> steps(String stream);

    /** What its own pipeline holds from earlier deploys. */
    Stage history(StreamType type);

    /** The command's time. */
    Instant now();
}
