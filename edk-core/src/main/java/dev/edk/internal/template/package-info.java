/** The list of all kinds of source, sink and step, and template.json. */
@NullMarked
package dev.edk.internal.template;

import org.jspecify.annotations.NullMarked;
