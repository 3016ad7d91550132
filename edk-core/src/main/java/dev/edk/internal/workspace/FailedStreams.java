package dev.edk.internal.workspace;

import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.List;

/** The rows on which the last change failed, which started from this commit. They are in no commit, and last until the next change. */
public record FailedStreams(long commit, List<StoredStream> streams) {
    public static final String PREFIX = "Failed.";

    private static final String NOTE = "failed-rows";

    public static List<StoredStream> of(Workspace workspace, Commit head) {
        return workspace
                .note(NOTE, FailedStreams.class)
                .filter(note -> note.commit() == head.number())
                .map(FailedStreams::streams)
                .orElse(List.of());
    }

    /** Puts these in place of any that are kept. */
    public static void save(Workspace workspace, Transaction change, List<StoredStream> streams) {
        if (!streams.isEmpty() || !of(workspace, change.head()).isEmpty()) {
            change.note(
                    NOTE,
                    new FailedStreams(change.current(), streams),
                    streams.stream().flatMap(StoredStream::allFiles));
        }
    }
}
