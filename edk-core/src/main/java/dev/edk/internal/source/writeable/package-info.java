/** The source that holds a default or a written value. */
@NullMarked
package dev.edk.internal.source.writeable;

import org.jspecify.annotations.NullMarked;
