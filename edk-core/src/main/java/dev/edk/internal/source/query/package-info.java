/** The source that copies the rows of a database query. */
@NullMarked
package dev.edk.internal.source.query;

import org.jspecify.annotations.NullMarked;
