/** The choice of an engine, and what it may use. */
@NullMarked
package dev.edk.engine;

import org.jspecify.annotations.NullMarked;
