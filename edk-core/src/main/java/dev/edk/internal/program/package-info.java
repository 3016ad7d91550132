/** A lowered pipeline as plain data: its tree, its checks and its audit figures, and the queries that they come to. */
@NullMarked
package dev.edk.internal.program;

import org.jspecify.annotations.NullMarked;
