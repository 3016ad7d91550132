/** Problems that several parts of the product recognise alike. */
@NullMarked
package dev.edk.internal.diagnostic;

import org.jspecify.annotations.NullMarked;
