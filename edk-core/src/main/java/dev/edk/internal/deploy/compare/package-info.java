/** What differs between two commits. */
@NullMarked
package dev.edk.internal.deploy.compare;

import org.jspecify.annotations.NullMarked;
