/** The step that reports rows. */
@NullMarked
package dev.edk.internal.step.check;

import org.jspecify.annotations.NullMarked;
