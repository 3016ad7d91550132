/** The sink that replaces the rows of an Iceberg table. */
@NullMarked
package dev.edk.internal.sink.iceberg;

import org.jspecify.annotations.NullMarked;
