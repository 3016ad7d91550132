package dev.edk.internal.sink;

import dev.edk.internal.export.StreamRows;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Brings targets up to date that change together, in one step: a file, or the tables of a database. */
public interface Delivery extends AutoCloseable {
    /** Called once all sinks are inspected. */
    default void finishInspection() {}

    /** Whether it goes before the others. */
    default boolean goesFirst() {
        return false;
    }

    /** The targets that are out of date. */
    List<Publications.Target> due();

    /** Before the commit: writes the content where it does not show yet. The function gives a sink's named sheets. */
    void prepare(Function<Sink, List<Map.Entry<String, StreamRows>>> sheets);

    /** After the commit: makes it show. */
    void publish();

    @Override
    void close();
}
