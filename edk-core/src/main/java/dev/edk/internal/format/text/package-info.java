/** A file as text, and the options by which a source reads it. */
@NullMarked
package dev.edk.internal.format.text;

import org.jspecify.annotations.NullMarked;
