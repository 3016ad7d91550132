/** Streams as text. */
@NullMarked
package dev.edk.format;

import org.jspecify.annotations.NullMarked;
