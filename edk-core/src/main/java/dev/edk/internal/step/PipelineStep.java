package dev.edk.internal.step;

import dev.edk.internal.graph.step.Step;
import dev.edk.internal.lower.rows.Stage;

/** A step that can run. Every kind of step is one, so a kind that lacks a part does not compile. */
public interface PipelineStep extends Step {
    /** Adds its operations to the tree, and gives the rows after it. */
    Stage lower(StepSite site);
}
