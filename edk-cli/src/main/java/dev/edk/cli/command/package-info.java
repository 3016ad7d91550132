/** The commands and their options. */
@NullMarked
package dev.edk.cli.command;

import org.jspecify.annotations.NullMarked;
