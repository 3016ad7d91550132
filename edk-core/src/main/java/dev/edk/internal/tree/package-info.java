/** The relational tree between a graph and its SQL. It knows no dialect and no engine. */
@NullMarked
package dev.edk.internal.tree;

import org.jspecify.annotations.NullMarked;
