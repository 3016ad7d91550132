/** The Spark engine. */
@NullMarked
package dev.edk.spark;

import org.jspecify.annotations.NullMarked;
