/** A workspace and its changes, wherever it lies. It knows no engine. */
@NullMarked
package dev.edk.internal.workspace;

import org.jspecify.annotations.NullMarked;
