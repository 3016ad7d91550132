/** One descriptor for each scalar function, aggregation, grouper and analytic column. Descriptors know no SQL. */
@NullMarked
package dev.edk.function;

import org.jspecify.annotations.NullMarked;
