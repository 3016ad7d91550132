/** Stored streams on their way out. */
@NullMarked
package dev.edk.internal.format.export;

import org.jspecify.annotations.NullMarked;
