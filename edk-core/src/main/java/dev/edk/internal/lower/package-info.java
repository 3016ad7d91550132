/** Lowers a pipeline's steps to a relational tree, once for all engines. */
@NullMarked
package dev.edk.internal.lower;

import org.jspecify.annotations.NullMarked;
