/** The interface of the engines that run SQL. */
@NullMarked
package dev.edk.engine;

import org.jspecify.annotations.NullMarked;
