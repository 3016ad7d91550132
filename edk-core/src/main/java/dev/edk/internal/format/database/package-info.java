/** Queries and tables, through JDBC. */
@NullMarked
package dev.edk.internal.format.database;

import org.jspecify.annotations.NullMarked;
