/** The sink that replaces the rows of a database's table. */
@NullMarked
package dev.edk.internal.sink.database;

import org.jspecify.annotations.NullMarked;
