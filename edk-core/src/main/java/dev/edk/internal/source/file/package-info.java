/** The source that copies files into the workspace, and its rejected rows. */
@NullMarked
package dev.edk.internal.source.file;

import org.jspecify.annotations.NullMarked;
