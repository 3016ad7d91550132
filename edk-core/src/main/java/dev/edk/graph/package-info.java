/** What a template says about its files. */
@NullMarked
package dev.edk.graph;

import org.jspecify.annotations.NullMarked;
