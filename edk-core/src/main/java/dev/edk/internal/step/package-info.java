/** The kinds of step, a folder for each family. A step is a record that checks, explains and lowers itself. */
@NullMarked
package dev.edk.internal.step;

import org.jspecify.annotations.NullMarked;
