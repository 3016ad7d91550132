/** Parquet files that other programs wrote. */
@NullMarked
package dev.edk.internal.format.parquet;

import org.jspecify.annotations.NullMarked;
