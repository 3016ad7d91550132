/** What stands behind the interfaces of {@code dev.edk.deploy}. */
@NullMarked
package dev.edk.internal.facade;

import org.jspecify.annotations.NullMarked;
