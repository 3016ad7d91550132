/** What differs between two commits. */
@NullMarked
package dev.edk.internal.compare;

import org.jspecify.annotations.NullMarked;
