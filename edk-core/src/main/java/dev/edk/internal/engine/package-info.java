/** What a deploy asks of an engine. */
@NullMarked
package dev.edk.internal.engine;

import org.jspecify.annotations.NullMarked;
