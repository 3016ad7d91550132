/** Runs a lowered pipeline on an engine: its checks, its result, its retries and its audit figures. */
@NullMarked
package dev.edk.internal.run;

import org.jspecify.annotations.NullMarked;
