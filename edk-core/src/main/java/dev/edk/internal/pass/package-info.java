/** Passes from tree to tree. Join order and the pushing down of filters are left to the engine. */
@NullMarked
package dev.edk.internal.pass;

import org.jspecify.annotations.NullMarked;
