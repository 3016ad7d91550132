/** Wording that messages share. */
@NullMarked
package dev.edk.internal.text;

import org.jspecify.annotations.NullMarked;
