/** Packs the author's own code with the classes that it needs, and loads it again. */
@NullMarked
package dev.edk.internal.bundle;

import org.jspecify.annotations.NullMarked;
