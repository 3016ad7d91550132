package dev.edk.internal.workspace.bucket;

import dev.edk.diagnostic.Code;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.DataFolder;
import dev.edk.internal.workspace.NeededFiles;
import dev.edk.internal.workspace.OwnNames;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.log.Head;
import dev.edk.internal.workspace.log.Manifests;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.LogEntry;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Sweeps a bucket in rounds, at least a grace period apart. A round deletes what the last one noted, and notes what is unneeded now.
 *
 * <p>The note lands with the change's first entry, or not at all. So whoever had uploaded a listed object and not committed it has lost the
 * race, and will never use it. Clocks only decide how long readers are safe.
 */
record Garbage(Prefix prefix, Prefix.End end, Transaction change) {

    private static final String OBJECTS = "garbage";
    private static final String DEFAULT_MINUTES = "60";

    /** When a round listed the objects, and the newest entry then. */
    record Round(long epochSecond, long entry) {}

    /** By their paths within the workspace. */
    record Noted(List<String> paths) {}

    private static Duration grace() {
        String minutes = ObjectCache.setting("EDK_GRACE_MINUTES").orElse(DEFAULT_MINUTES);
        if (!minutes.matches("\\d{1,9}")) {
            throw Code.INVALID_USAGE.error(
                    "EDK_GRACE_MINUTES is " + Text.quote(minutes) + ", which is not a whole number of 0 or more.",
                    "Give the minutes for which readers are safe, as in EDK_GRACE_MINUTES=240.");
        }
        return Duration.ofMinutes(Long.parseLong(minutes));
    }

    void collectIfDue() {
        Round now =
                new Round(Instant.now().getEpochSecond(), end.head().newest().number());
        Optional<Round> last = change.workspace().note(Prefix.ROUND, Round.class);
        long grace = grace().toSeconds();
        if (last.filter(round -> Math.abs(now.epochSecond() - round.epochSecond()) < grace)
                .isPresent()) {
            return;
        }
        change.note(Prefix.ROUND, now);
        // Until there is a commit, a clone may bring files under names that an earlier attempt has left.
        if (end.head().commit().number() == 0) {
            return;
        }
        needed().ifPresent(needed -> {
            Predicate<String> unneeded = path -> isSwept(path) && !needed.contains(path);
            last.ifPresent(round -> delete(round, unneeded));
            change.note(
                    OBJECTS,
                    new Noted(prefix.store().list(prefix.address()).keySet().stream()
                            .filter(unneeded)
                            .toList()));
        });
    }

    private void delete(Round round, Predicate<String> unneeded) {
        List<Address> objects = change.workspace().note(OBJECTS, Noted.class).stream()
                .flatMap(noted -> noted.paths().stream())
                .filter(unneeded)
                .map(prefix.address()::resolve)
                .toList();
        // A workspace that was made anew meanwhile has entries of the same names.
        if (!objects.isEmpty() && prefix.top().isStill(end.top())) {
            prefix.raiseBoundary(round.entry());
            prefix.store().deleteAll(objects);
        }
    }

    /** Whether a sweep may take it, unless it is needed. */
    private boolean isSwept(String path) {
        if (!OwnNames.has(path)) {
            return false;
        }
        if (path.startsWith(CommitLog.FOLDER + "/")) {
            return Long.parseLong(path.replaceAll("\\D", ""))
                    < end.head().newest().number();
        }
        return path.contains("/")
                || (Prefix.boundaryIn(path) > 0
                        && Prefix.boundaryIn(path) < end.top().boundary());
    }

    /** Empty while a kept commit cannot be read, since that may yet be restored from a backup. */
    private Optional<Set<String>> needed() {
        Head head = end.head();
        CommitLog log = prefix.log();
        List<LogEntry> entries = new ArrayList<>(List.of(head.newest()));
        List<String> files = new ArrayList<>(
                NeededFiles.failedRows(change.workspace(), head.commit()).toList());
        for (LogEntry.Kept kept : head.commits()) {
            Optional<LogEntry> entry = log.entry(kept);
            Optional<Commit> commit = entry.flatMap(log::commit);
            if (commit.isEmpty()) {
                return Optional.empty();
            }
            entries.add(entry.get());
            NeededFiles.names(commit.get()).forEach(files::add);
        }
        return Optional.of(Stream.of(
                        entries.stream().map(entry -> CommitLog.path(entry.number())),
                        entries.stream().flatMap(LogEntry::parts).map(part -> Manifests.FOLDER + "/" + part.file()),
                        files.stream().map(name -> DataFolder.NAME + "/" + name))
                .flatMap(paths -> paths)
                .collect(Collectors.toSet()));
    }
}
