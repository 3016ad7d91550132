/** Delta tables as sources, through Delta Kernel. */
@NullMarked
package dev.edk.delta;

import org.jspecify.annotations.NullMarked;
