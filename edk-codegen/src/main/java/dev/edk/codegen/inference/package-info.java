/** Infers the row of a file, a table or a query, for {@code edk codegen}. */
@NullMarked
package dev.edk.codegen.inference;

import org.jspecify.annotations.NullMarked;
