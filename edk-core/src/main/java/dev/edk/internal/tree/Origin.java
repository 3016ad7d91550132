package dev.edk.internal.tree;

import dev.edk.diagnostic.Location;

/** The author's step that a part of the tree comes from, counted from 1. Step 0 is the pipeline's own input. */
public record Origin(int step, String operation, Location at) {
    public static final Origin NONE = new Origin(0, "", Location.UNKNOWN);
}
