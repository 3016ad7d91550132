/** The queries that find all the rows behind a failure, and where each came from. */
@NullMarked
package dev.edk.internal.pipeline.failing;

import org.jspecify.annotations.NullMarked;
