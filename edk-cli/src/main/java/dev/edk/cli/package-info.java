/** The {@code edk} command: parse, call, render. */
@NullMarked
package dev.edk.cli;

import org.jspecify.annotations.NullMarked;
