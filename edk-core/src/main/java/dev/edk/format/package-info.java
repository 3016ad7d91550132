/** Files in and out. */
@NullMarked
package dev.edk.format;

import org.jspecify.annotations.NullMarked;
