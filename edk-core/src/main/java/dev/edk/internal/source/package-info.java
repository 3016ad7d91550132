/** What every source is, with a folder for each kind. */
@NullMarked
package dev.edk.internal.source;

import org.jspecify.annotations.NullMarked;
