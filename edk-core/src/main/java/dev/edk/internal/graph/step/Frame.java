package dev.edk.internal.graph.step;

import dev.edk.diagnostic.Code;

/** The rows around the current one that an aggregation over a partition covers. */
public record Frame(int before, int after) {
    public static final int UNBOUNDED = Integer.MAX_VALUE;
    public static final Frame WHOLE = new Frame(UNBOUNDED, UNBOUNDED);
    public static final Frame CUMULATIVE = new Frame(UNBOUNDED, 0);

    public Frame {
        if (before < 0 || after < 0) {
            throw Code.INVALID_ARGUMENT
                    .because("A frame counts the rows before and after this one, so neither can be negative.")
                    .error();
        }
    }

    /** The most rows that it can hold. */
    public long width() {
        return 1L + before + after;
    }
}
