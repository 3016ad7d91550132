/** One lowering from graphs to SQL for all engines, with a dialect for what differs. */
@NullMarked
package dev.edk.internal.sql;

import org.jspecify.annotations.NullMarked;
