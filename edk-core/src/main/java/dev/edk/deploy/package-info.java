/** Plans, runs and reads: the entry point for programs that embed the library. Start at {@link dev.edk.deploy.Edk}. */
@NullMarked
package dev.edk.deploy;

import org.jspecify.annotations.NullMarked;
