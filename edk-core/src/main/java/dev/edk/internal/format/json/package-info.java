/** JSON and JSON Lines. */
@NullMarked
package dev.edk.internal.format.json;

import org.jspecify.annotations.NullMarked;
