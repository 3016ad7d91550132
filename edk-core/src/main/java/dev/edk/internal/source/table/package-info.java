/** The source that reads an Iceberg or a Delta table. */
@NullMarked
package dev.edk.internal.source.table;

import org.jspecify.annotations.NullMarked;
