/** A workspace in a bucket, where there are no locks: writers race for the next entry of the log, and time protects readers. */
@NullMarked
package dev.edk.internal.workspace.bucket;

import org.jspecify.annotations.NullMarked;
