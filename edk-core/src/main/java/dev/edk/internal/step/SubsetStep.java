package dev.edk.internal.step;

import dev.edk.internal.graph.step.RowMapping;

/** A step that keeps some of its input's rows and changes none of them. */
public interface SubsetStep extends PipelineStep {
    @Override
    default RowMapping mapping() {
        return RowMapping.SAME;
    }

    @Override
    default boolean choosesRows() {
        return true;
    }
}
