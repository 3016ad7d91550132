/** The page of {@code edk workspace report}. */
@NullMarked
package dev.edk.cli.report;

import org.jspecify.annotations.NullMarked;
