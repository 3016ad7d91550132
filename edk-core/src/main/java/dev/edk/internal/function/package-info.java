/** One descriptor for each scalar function, aggregation, grouper and analytic column. Descriptors know no SQL. */
@NullMarked
package dev.edk.internal.function;

import org.jspecify.annotations.NullMarked;
