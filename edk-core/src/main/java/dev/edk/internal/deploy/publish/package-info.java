/** Brings sinks up to date. */
@NullMarked
package dev.edk.internal.deploy.publish;

import org.jspecify.annotations.NullMarked;
