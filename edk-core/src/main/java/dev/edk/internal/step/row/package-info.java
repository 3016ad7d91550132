/** The steps that take each row by itself. */
@NullMarked
package dev.edk.internal.step.row;

import org.jspecify.annotations.NullMarked;
