/** Lowers the values that a row gets from its partition. */
@NullMarked
package dev.edk.internal.lower.window;

import org.jspecify.annotations.NullMarked;
