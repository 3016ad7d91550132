/** What every sink is, with a folder for each kind. */
@NullMarked
package dev.edk.internal.sink;

import org.jspecify.annotations.NullMarked;
