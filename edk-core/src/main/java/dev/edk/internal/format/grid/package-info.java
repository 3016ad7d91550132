/** What CSV files and sheets share: headers, rows of cells, and the types that they allow. */
@NullMarked
package dev.edk.internal.format.grid;

import org.jspecify.annotations.NullMarked;
