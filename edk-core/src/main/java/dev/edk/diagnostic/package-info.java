/** Problems as values: a code, a cause, a place and a fix. */
@NullMarked
package dev.edk.diagnostic;

import org.jspecify.annotations.NullMarked;
