/** Types, values and their JSON. */
@NullMarked
package dev.edk.type;

import org.jspecify.annotations.NullMarked;
