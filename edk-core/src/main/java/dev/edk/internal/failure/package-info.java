/** The rows behind a failure or a warning, with their files and lines. */
@NullMarked
package dev.edk.internal.failure;

import org.jspecify.annotations.NullMarked;
