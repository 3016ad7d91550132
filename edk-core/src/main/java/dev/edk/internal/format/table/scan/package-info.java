/** How the engines read the files that a table's library has planned. */
@NullMarked
package dev.edk.internal.format.table.scan;

import org.jspecify.annotations.NullMarked;
