/** Expressions, their variables and their types. */
@NullMarked
package dev.edk.internal.graph.expression;

import org.jspecify.annotations.NullMarked;
