/** A user's SQL over the streams of a commit, and those streams as a database. */
@NullMarked
package dev.edk.internal.query;

import org.jspecify.annotations.NullMarked;
