/** Runs the author's own functions, aggregations and groupers, and tries them before a deploy. */
@NullMarked
package dev.edk.internal.custom;

import org.jspecify.annotations.NullMarked;
