/** The types of values and of streams. */
@NullMarked
package dev.edk.type;

import org.jspecify.annotations.NullMarked;
