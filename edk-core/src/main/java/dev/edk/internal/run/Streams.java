package dev.edk.internal.run;

import dev.edk.internal.engine.Engine;

/** The stored streams that a pipeline reads. */
public interface Streams {
    /** Names a view of a stream's files. */
    void scan(Engine engine, String view, String stream);

    long rows(String stream);
}
