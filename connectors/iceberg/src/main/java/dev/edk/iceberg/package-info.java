/** Iceberg tables as sources and sinks, through Iceberg's own library and without Hadoop. */
@NullMarked
package dev.edk.iceberg;

import org.jspecify.annotations.NullMarked;
