/** The commit log, in any object store. */
@NullMarked
package dev.edk.internal.workspace.log;

import org.jspecify.annotations.NullMarked;
