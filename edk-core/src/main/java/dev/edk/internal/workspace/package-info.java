/** Manifests, data files, locks and the atomic commit. It knows no engine. */
@NullMarked
package dev.edk.internal.workspace;

import org.jspecify.annotations.NullMarked;
