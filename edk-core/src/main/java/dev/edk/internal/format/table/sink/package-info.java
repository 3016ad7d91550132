/** The data files of a table's next snapshot. */
@NullMarked
package dev.edk.internal.format.table.sink;

import org.jspecify.annotations.NullMarked;
