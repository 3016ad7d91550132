/** Brings sinks up to date. */
@NullMarked
package dev.edk.internal.publish;

import org.jspecify.annotations.NullMarked;
