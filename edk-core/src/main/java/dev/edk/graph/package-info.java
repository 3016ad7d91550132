/** The template as an immutable graph of streams, steps and expressions, and its form in template.json. */
@NullMarked
package dev.edk.graph;

import org.jspecify.annotations.NullMarked;
