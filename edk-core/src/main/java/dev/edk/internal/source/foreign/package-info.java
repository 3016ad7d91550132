/** A stream of another workspace, as a source. */
@NullMarked
package dev.edk.internal.source.foreign;

import org.jspecify.annotations.NullMarked;
