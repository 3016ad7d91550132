/** The steps that choose or key rows by comparing them with each other. */
@NullMarked
package dev.edk.internal.step.pick;

import org.jspecify.annotations.NullMarked;
