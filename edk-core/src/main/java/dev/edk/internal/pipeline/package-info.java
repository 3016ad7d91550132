/** Lowers a whole pipeline, step by step, to a program. */
@NullMarked
package dev.edk.internal.pipeline;

import org.jspecify.annotations.NullMarked;
