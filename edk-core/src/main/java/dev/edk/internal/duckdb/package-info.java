/** The embedded engine. It also does all local reading and export, whichever engine computes. */
@NullMarked
package dev.edk.internal.duckdb;

import org.jspecify.annotations.NullMarked;
