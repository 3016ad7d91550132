/** Lowers joins and their checks. */
@NullMarked
package dev.edk.internal.lower.join;

import org.jspecify.annotations.NullMarked;
