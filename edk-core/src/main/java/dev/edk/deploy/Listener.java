package dev.edk.deploy;

import java.util.OptionalDouble;
import java.util.function.Supplier;

/** Hears how a change goes. */
public interface Listener {
    /** Hears nothing, which saves the engine from tracking its progress. */
    Listener NONE = new Listener() {};

    /** Called again and again while another writer has the workspace. */
    default void waiting() {}

    /** The supplier, which any thread may call, tells how far the stream's running query is, from 0 to 1. */
    default void started(String stream, Supplier<OptionalDouble> progress) {}

    /** Follows every {@link #started}, whether the stream was built or has failed. */
    default void finished(String stream) {}
}
