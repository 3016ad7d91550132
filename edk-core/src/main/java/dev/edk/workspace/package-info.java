/** Manifests, data files, locks and the atomic commit. It knows no engine. */
@NullMarked
package dev.edk.workspace;

import org.jspecify.annotations.NullMarked;
