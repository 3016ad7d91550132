/** Tells people how a graph's streams come about. */
@NullMarked
package dev.edk.internal.describe;

import org.jspecify.annotations.NullMarked;
