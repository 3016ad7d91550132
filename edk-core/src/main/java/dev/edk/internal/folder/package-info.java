/** Folders of files: which belong, and what their paths say. */
@NullMarked
package dev.edk.internal.folder;

import org.jspecify.annotations.NullMarked;
