/** One reading of one file, and where its good and bad rows go. */
@NullMarked
package dev.edk.internal.format.intake;

import org.jspecify.annotations.NullMarked;
