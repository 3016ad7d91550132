/** The source that reads a folder of Parquet files where it lies. */
@NullMarked
package dev.edk.internal.source.external;

import org.jspecify.annotations.NullMarked;
