/** Lowers steps so that a change to some batches of their input costs only the rows that it can affect. */
@NullMarked
package dev.edk.internal.pipeline.refresh;

import org.jspecify.annotations.NullMarked;
