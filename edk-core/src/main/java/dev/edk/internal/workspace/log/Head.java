package dev.edk.internal.workspace.log;

import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.LogEntry;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The end of the log. {@code last} is the highest number that an entry has had, and {@code change} is that of the current commit. {@code commits} are those of the {@code newest} entry, less any that were given up as lost.
 */
public record Head(
        long last, LogEntry newest, List<LogEntry.Kept> commits, Optional<LogEntry.Change> change, Commit commit) {
    /** Those of the current commit. */
    public Map<String, LogEntry.Part> manifests() {
        return change.map(LogEntry.Change::streams).orElse(Map.of());
    }

    /** The head once this entry is in the log. {@code current} is the commit that the entry makes, or keeps. */
    public Head after(LogEntry entry, Commit current) {
        return new Head(entry.number(), entry, entry.commits(), entry.change().or(() -> change), current);
    }

    /** Whether no entry and no stream was given up as lost on the way to it. */
    public boolean whole() {
        return last == newest.number()
                && commits.equals(newest.commits())
                && manifests().size() == commit.streams().size();
    }
}
