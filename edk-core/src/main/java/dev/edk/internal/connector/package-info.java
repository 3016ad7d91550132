/** How the core finds an optional module. */
@NullMarked
package dev.edk.internal.connector;

import org.jspecify.annotations.NullMarked;
