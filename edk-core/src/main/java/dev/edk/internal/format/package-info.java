/** What every format shares: the reading of one file, and the inference of its columns. */
@NullMarked
package dev.edk.internal.format;

import org.jspecify.annotations.NullMarked;
