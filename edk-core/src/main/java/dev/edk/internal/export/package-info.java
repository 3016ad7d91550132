/** Stored streams on their way out. */
@NullMarked
package dev.edk.internal.export;

import org.jspecify.annotations.NullMarked;
