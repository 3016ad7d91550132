/** Decides what a change does, from facts alone. */
@NullMarked
package dev.edk.internal.deploy.plan;

import org.jspecify.annotations.NullMarked;
