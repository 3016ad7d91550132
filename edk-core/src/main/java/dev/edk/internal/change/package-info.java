/** The pass that derives the change of a finished tree from the changes of its scans. */
@NullMarked
package dev.edk.internal.change;

import org.jspecify.annotations.NullMarked;
