/** Values in Java, as text and as JSON, and the names and keys that go with them. */
@NullMarked
package dev.edk.internal.value;

import org.jspecify.annotations.NullMarked;
