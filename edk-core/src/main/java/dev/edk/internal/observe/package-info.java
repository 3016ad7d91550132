/** Looks at files, databases and the workspace before a deploy. */
@NullMarked
package dev.edk.internal.observe;

import org.jspecify.annotations.NullMarked;
