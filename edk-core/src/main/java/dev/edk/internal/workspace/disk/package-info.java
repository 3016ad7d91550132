/** A workspace in a folder, where the system's locks keep writers apart and tell a sweep what is being read. */
@NullMarked
package dev.edk.internal.workspace.disk;

import org.jspecify.annotations.NullMarked;
