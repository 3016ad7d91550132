package dev.edk.internal.workspace.disk;

import dev.edk.internal.workspace.NeededFiles;
import dev.edk.internal.workspace.OwnNames;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.log.Head;
import dev.edk.internal.workspace.log.Manifests;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.LogEntry;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Deletes the entries that are neither kept nor pinned, and then the files that only they needed. It deletes no such
 * file while an entry that stays cannot be read, since that may yet be restored from a backup. Each sweep runs once.
 */
final class Sweep {
    private final DiskWorkspace workspace;
    private final CommitLog log;
    private final Head head;

    private final List<LogEntry> dropped = new ArrayList<>();
    private final List<Long> pinned = new ArrayList<>();
    private boolean droppedDamaged;

    Sweep(DiskWorkspace workspace, Head head) {
        this.workspace = workspace;
        this.log = workspace.log();
        this.head = head;
    }

    /** Looks at every file, and reads every manifest. False if it had to leave something for a later sweep. */
    boolean everything() throws IOException {
        new OldFormat(workspace).delete();
        return dropEntries() && deleteUnneeded();
    }

    /**
     * Looks only at these data files, and at what the commit that has just dropped out needed. Of the kept commits it reads only the manifests of the one before the gap that this leaves. False if it had to leave something for a later sweep.
     */
    boolean latest(Collection<String> dataFiles) throws IOException {
        if (!dropEntries()) {
            return false;
        }
        if (droppedDamaged) {
            return deleteUnneeded();
        }
        Set<String> unneeded = new HashSet<>(dataFiles);
        if (dropped.isEmpty() && unneeded.isEmpty()) {
            return true;
        }
        int recent = recent();
        Optional<List<LogEntry>> staying = staying(recent + 1);
        if (staying.isEmpty()) {
            return false;
        }
        Set<String> parts = dropped.stream()
                .flatMap(LogEntry::parts)
                .map(LogEntry.Part::file)
                .collect(Collectors.toSet());
        List<LogEntry> kept = staying.get().subList(0, recent);
        for (LogEntry entry : dropped) {
            if (entry.change().isPresent()) {
                if (kept.isEmpty() || commitOf(kept.get(recent - 1)) != commitOf(entry) + 1) {
                    // It was kept apart or pinned, and the sweeps since then have spared its files.
                    return deleteUnneeded();
                }
                LogEntry next = kept.get(recent - 1);
                unneeded.addAll(released(next));
                Set<String> gone = new HashSet<>(parts);
                next.parts().forEach(part -> gone.remove(part.file()));
                gone.addAll(released(next));
                if (head.commits().size() > recent + 1
                        && (entry.commits().get(0).mayHaveRestoredAll()
                                || entry.change().get().restored().stream().anyMatch(gone::contains))) {
                    return deleteUnneeded();
                }
            }
        }
        // A file of a recent commit is either one of the current commit, or released by a later recent one.
        kept.stream()
                .limit(Math.max(0, recent - 1))
                .forEach(entry -> released(entry).forEach(unneeded::remove));
        return delete(
                unneeded,
                parts,
                staying.get(),
                staying.get().stream()
                        .skip(recent)
                        .filter(entry -> entry.change().isPresent()));
    }

    /** How many of the kept commits lead up to the current one without a gap. */
    private int recent() {
        List<LogEntry.Kept> kept = head.commits();
        return (int) IntStream.range(0, kept.size())
                .takeWhile(i -> kept.get(i).commit() == kept.get(0).commit() - i)
                .count();
    }

    private static List<String> released(LogEntry entry) {
        return entry.change().orElseThrow().released();
    }

    /** False if the log has an entry that this writer does not know. */
    private boolean dropEntries() throws IOException {
        NavigableSet<Long> numbers = log.numbers();
        if (numbers.higher(head.last()) != null) {
            return false;
        }
        if (log.reached() < head.last()) {
            log.reach(head.last());
        }
        numbers.remove(head.newest().number());
        head.commits().forEach(kept -> numbers.remove(kept.entry()));
        long oldest = head.commit().number() - recent() + 1;
        for (long number : numbers) {
            Optional<LogEntry> entry = log.entry(number);
            // A damaged entry may be that of any commit which is no longer kept.
            long first = entry.map(Sweep::commitOf).orElse(1L);
            long last = entry.map(Sweep::commitOf).orElse(oldest - 1);
            Optional<FileLocks.Held> unread =
                    last == 0 ? Optional.of(() -> {}) : Pins.exclude(workspace.folder(), first, last);
            if (unread.isEmpty()) {
                pinned.add(number);
                continue;
            }
            FileLocks.Held lock = unread.get();
            try (lock) {
                log.delete(number);
            }
            entry.ifPresent(dropped::add);
            droppedDamaged |= entry.isEmpty();
        }
        return true;
    }

    /** 0 for an entry that only replaces notes. */
    private static long commitOf(LogEntry entry) {
        return entry.change().isPresent() ? entry.commits().get(0).commit() : 0;
    }

    /** The entries of the newest so many kept commits, and then the pinned ones. Empty if one cannot be read. */
    private Optional<List<LogEntry>> staying(int most) {
        List<Optional<LogEntry>> entries = Stream.concat(
                        head.commits().stream().limit(most).map(log::entry),
                        pinned.stream().map(log::entry))
                .toList();
        return entries.contains(Optional.<LogEntry>empty())
                ? Optional.empty()
                : Optional.of(entries.stream().map(Optional::get).toList());
    }

    private boolean deleteUnneeded() throws IOException {
        Set<String> data = OwnFiles.entries(workspace.data().folder())
                .map(file -> file.getFileName().toString())
                .collect(Collectors.toSet());
        Optional<List<LogEntry>> staying = staying(head.commits().size());
        return staying.isPresent()
                && delete(data, new HashSet<>(log.manifests().names()), staying.get(), staying.get().stream());
    }

    /**
     * Deletes those of these data files and manifests that nothing needs. It looks for data files in the current commit,
     * and in the commits of the entries {@code toRead}.
     */
    private boolean delete(Set<String> data, Set<String> parts, List<LogEntry> staying, Stream<LogEntry> toRead)
            throws IOException {
        for (LogEntry entry : toRead.toList()) {
            Optional<Commit> commit = log.commit(entry);
            if (commit.isEmpty()) {
                return false;
            }
            NeededFiles.names(commit.get()).forEach(data::remove);
        }
        NeededFiles.names(head.commit()).forEach(data::remove);
        NeededFiles.failedRows(workspace, head.commit()).forEach(data::remove);
        Stream.concat(staying.stream(), Stream.of(head.newest()))
                .flatMap(LogEntry::parts)
                .forEach(part -> parts.remove(part.file()));
        for (String name : data) {
            Path file = workspace.data().folder().resolve(name);
            if (OwnFiles.isOwn(file)) {
                workspace.disk().delete(file);
            }
        }
        parts.stream()
                .filter(name -> OwnNames.has(Manifests.FOLDER + "/" + name))
                .forEach(log.manifests()::delete);
        return true;
    }
}
