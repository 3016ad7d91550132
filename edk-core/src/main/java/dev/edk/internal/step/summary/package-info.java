/** The steps that summarise groups of rows. */
@NullMarked
package dev.edk.internal.step.summary;

import org.jspecify.annotations.NullMarked;
