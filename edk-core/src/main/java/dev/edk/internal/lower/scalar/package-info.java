/** Lowers the expressions of one row to SQL. */
@NullMarked
package dev.edk.internal.lower.scalar;

import org.jspecify.annotations.NullMarked;
