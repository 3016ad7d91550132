/** Reads the streams of a commit. */
@NullMarked
package dev.edk.internal.read;

import org.jspecify.annotations.NullMarked;
