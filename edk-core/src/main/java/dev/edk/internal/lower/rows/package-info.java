/** What the lowering of every step builds on: the program in the making, and rows that grow columns. */
@NullMarked
package dev.edk.internal.lower.rows;

import org.jspecify.annotations.NullMarked;
