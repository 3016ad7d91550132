/** The step that matches rows with those of another stream. */
@NullMarked
package dev.edk.internal.step.join;

import org.jspecify.annotations.NullMarked;
