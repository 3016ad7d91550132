/** Opens workspaces by where they lie. */
@NullMarked
package dev.edk.internal.workspace.place;

import org.jspecify.annotations.NullMarked;
