/** CSV files. */
@NullMarked
package dev.edk.internal.format.csv;

import org.jspecify.annotations.NullMarked;
