/** Reads the streams of a commit. */
@NullMarked
package dev.edk.internal.deploy.read;

import org.jspecify.annotations.NullMarked;
