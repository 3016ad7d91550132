/** Aggregations, groupers and derived columns, with their type rules. */
@NullMarked
package dev.edk.internal.function.summary;

import org.jspecify.annotations.NullMarked;
