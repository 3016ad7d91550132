/** The steps that key rows by a group and a time. */
@NullMarked
package dev.edk.internal.step.time;

import org.jspecify.annotations.NullMarked;
