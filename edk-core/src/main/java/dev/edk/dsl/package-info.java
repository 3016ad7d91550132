/** What template authors import. Every call gives a new immutable value, and only builds a graph: no data is read here. */
@NullMarked
package dev.edk.dsl;

import org.jspecify.annotations.NullMarked;
