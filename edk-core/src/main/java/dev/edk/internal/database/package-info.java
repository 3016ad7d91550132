/** Queries and tables, through JDBC. */
@NullMarked
package dev.edk.internal.database;

import org.jspecify.annotations.NullMarked;
