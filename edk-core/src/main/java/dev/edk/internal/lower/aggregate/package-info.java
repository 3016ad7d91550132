/** Lowers aggregations to their partial states, with a file for each kind of state. */
@NullMarked
package dev.edk.internal.lower.aggregate;

import org.jspecify.annotations.NullMarked;
