/** The operations on single values, with their type rules. */
@NullMarked
package dev.edk.internal.function.scalar;

import org.jspecify.annotations.NullMarked;
