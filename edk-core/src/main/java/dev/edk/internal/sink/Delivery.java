package dev.edk.internal.sink;

import dev.edk.internal.export.RowChanges;
import dev.edk.internal.export.StreamRows;
import java.util.List;
import java.util.Map;

/** Brings targets up to date that change together, in one step: a file, or the tables of a database. */
public interface Delivery extends AutoCloseable {
    /** Gives the rows of a sink's streams, each under its sheet's name. */
    interface Sheets {
        List<Map.Entry<String, StreamRows>> of(Sink sink);
    }

    /** What the commit in the making has for the sinks. */
    interface Content extends Sheets {
        /** Names the very rows of a stream. */
        String version(String stream);

        /** How the stream of a sink differs from the last commit's, which must be among {@link Inspection#versions}. */
        RowChanges changes(Sink sink);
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
    void prepare(Content content);

    /** After the commit: makes it show. */
    void publish();

    @Override
    void close();
}
