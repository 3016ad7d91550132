/** The {@code @Schema} processor, and the compiler of templates. */
@NullMarked
package dev.edk.codegen;

import org.jspecify.annotations.NullMarked;
