/** Numbers, dates and nulls as people write them in files. */
@NullMarked
package dev.edk.internal.format.spelling;

import org.jspecify.annotations.NullMarked;
