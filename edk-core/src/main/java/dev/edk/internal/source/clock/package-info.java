/** The command's time, as a stream of one value. */
@NullMarked
package dev.edk.internal.source.clock;

import org.jspecify.annotations.NullMarked;
