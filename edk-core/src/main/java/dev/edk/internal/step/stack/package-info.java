/** The steps that add the rows of other streams. */
@NullMarked
package dev.edk.internal.step.stack;

import org.jspecify.annotations.NullMarked;
