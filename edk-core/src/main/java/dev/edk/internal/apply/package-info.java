/** Carries out a plan under the writer's lock, and commits it. */
@NullMarked
package dev.edk.internal.apply;

import org.jspecify.annotations.NullMarked;
