/** What commands show, as text and as JSON. */
@NullMarked
package dev.edk.cli.render;

import org.jspecify.annotations.NullMarked;
