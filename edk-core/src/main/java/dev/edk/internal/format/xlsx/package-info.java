/** Workbooks, read and written. */
@NullMarked
package dev.edk.internal.format.xlsx;

import org.jspecify.annotations.NullMarked;
