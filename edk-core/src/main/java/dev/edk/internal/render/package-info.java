/** Writes trees as SQL for an engine, and as outlines for people. */
@NullMarked
package dev.edk.internal.render;

import org.jspecify.annotations.NullMarked;
