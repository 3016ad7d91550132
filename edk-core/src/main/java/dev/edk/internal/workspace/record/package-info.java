/** The records of the disk format. */
@NullMarked
package dev.edk.internal.workspace.record;

import org.jspecify.annotations.NullMarked;
