/** Reads and writes, on an engine, the tables that a workspace stores as segments and changes. */
@NullMarked
package dev.edk.internal.stored;

import org.jspecify.annotations.NullMarked;
