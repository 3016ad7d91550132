/** Group keys, their groupers and their summaries. */
@NullMarked
package dev.edk.internal.lower.group;

import org.jspecify.annotations.NullMarked;
