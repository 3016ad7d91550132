/** The server of {@code edk mcp}. */
@NullMarked
package dev.edk.cli.mcp;

import org.jspecify.annotations.NullMarked;
