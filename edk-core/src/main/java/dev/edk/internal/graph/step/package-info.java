/** The steps of a pipeline, and what each does to the type of its rows. */
@NullMarked
package dev.edk.internal.graph.step;

import org.jspecify.annotations.NullMarked;
