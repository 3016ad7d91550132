package dev.edk.internal.sql;

import java.io.Serializable;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/**
 * A fold in Java, for an engine to drive. The input is a view of a group's name g, a value v that may be null, both text, and an
 * order o. The result is a view of g and the text r that the group's values give, in that order.
 */
public interface Folding extends Serializable {
    /** Reads all the values of one group. It never throws. */
    String fold(Iterator<@Nullable String> values);

    /** Whether every group is small enough to hold, so that an engine may fold several at once. */
    boolean small();
}
