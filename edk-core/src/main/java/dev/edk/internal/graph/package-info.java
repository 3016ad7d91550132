/** The immutable graph of a template: its streams, its sinks and its JSON. */
@NullMarked
package dev.edk.internal.graph;

import org.jspecify.annotations.NullMarked;
