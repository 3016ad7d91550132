/** Decides what a change does, from facts alone. */
@NullMarked
package dev.edk.internal.plan;

import org.jspecify.annotations.NullMarked;
