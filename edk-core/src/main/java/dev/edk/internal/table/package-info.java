/** What the connectors of Iceberg and Delta tell of a table, in terms of neither. */
@NullMarked
package dev.edk.internal.table;

import org.jspecify.annotations.NullMarked;
