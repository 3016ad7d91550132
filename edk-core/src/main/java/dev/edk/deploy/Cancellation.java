package dev.edk.deploy;

import dev.edk.diagnostic.Code;
import java.util.ArrayList;
import java.util.List;

/** Lets another thread stop a change. One that is stopped before its commit changes nothing. */
public final class Cancellation {
    private final List<Runnable> callbacks = new ArrayList<>();
    private boolean cancelled;

    /** Says whether a change was running. */
    public synchronized boolean cancel() {
        cancelled = true;
        callbacks.forEach(Runnable::run);
        return !callbacks.isEmpty();
    }

    public synchronized boolean isCancelled() {
        return cancelled;
    }

    /** The callback runs at once if this is cancelled already. */
    public synchronized void whenCancelled(Runnable callback) {
        callbacks.add(callback);
        if (cancelled) {
            callback.run();
        }
    }

    public synchronized void forget(Runnable callback) {
        callbacks.remove(callback);
    }

    /** Fails with {@code CANCELLED} if it is. */
    public synchronized void check() {
        if (cancelled) {
            throw Code.CANCELLED.error("Interrupted. Nothing was changed.");
        }
    }
}
