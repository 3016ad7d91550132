/** The sink that writes a file or an object. */
@NullMarked
package dev.edk.internal.sink.file;

import org.jspecify.annotations.NullMarked;
