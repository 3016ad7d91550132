/** Local files and the objects of a store, behind one interface, and the local cache of objects. */
@NullMarked
package dev.edk.internal.store;

import org.jspecify.annotations.NullMarked;
