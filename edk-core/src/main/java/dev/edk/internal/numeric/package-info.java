/** Exact arithmetic in Java that finishes what an engine has summed. */
@NullMarked
package dev.edk.internal.numeric;

import org.jspecify.annotations.NullMarked;
