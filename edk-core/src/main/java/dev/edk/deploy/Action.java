package dev.edk.deploy;

import java.util.Locale;

/** What a change does, or would do, to a stream. */
public enum Action {
    BUILT,
    /** Stored partial results were combined with new ones. */
    MERGED,
    /** A rollback brought back an earlier value. */
    RESTORED,
    UNCHANGED,
    /** It is not stored, and its readers compute it. Its checks ran if it or its inputs changed. */
    VIEW,
    /** It needs a writeable source that has no value yet. */
    WAITING,
    /** It is out of date and was not selected. It keeps the rows that it had, and no sink publishes it. */
    STALE,
    REMOVED;

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
