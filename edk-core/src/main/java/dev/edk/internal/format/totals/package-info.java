/** Rows of totals, which would double every sum. */
@NullMarked
package dev.edk.internal.format.totals;

import org.jspecify.annotations.NullMarked;
