package dev.edk.internal.sink;

import dev.edk.internal.export.StreamRows;
import java.util.List;
import java.util.Map;

/** Brings targets up to date that change together, in one step: a file, or the tables of a database. */
public interface Delivery extends AutoCloseable {
    /** Gives the rows of a sink's streams, each under its sheet's name. */
    interface Sheets {
        List<Map.Entry<String, StreamRows>> of(Sink sink);
    }

    /** Called once all sinks are inspected. */
    default void finishInspection() {}

    /** Whether it goes before the others. */
    default boolean goesFirst() {
        return false;
    }

    /** The targets that are out of date. */
    List<Publications.Target> due();

    /** Before the commit: writes the content where it does not show yet. */
    void prepare(Sheets sheets);

    /** After the commit: makes it show. */
    void publish();

    @Override
    void close();
}
