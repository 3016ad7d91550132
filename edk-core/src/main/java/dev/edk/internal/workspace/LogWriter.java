package dev.edk.internal.workspace;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.log.Head;
import dev.edk.internal.workspace.log.Manifests;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.LogEntry;
import dev.edk.internal.workspace.record.Retention;
import dev.edk.internal.workspace.record.StoredStream;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Adds the entries of one {@link Transaction} to the log: its commit, its notes, or a new retention. Not thread-safe. */
final class LogWriter {
    private final CommitLog log;

    /** The end of the log, which moves with each entry of this change. */
    private Head end;

    /** The notes that are in no entry yet. */
    private final Map<String, byte[]> notes = new TreeMap<>();

    /** The time whose day its commit counts for. */
    private Instant time = Instant.now();

    private boolean debris;

    LogWriter(CommitLog log, Head end) {
        this.log = log;
        this.end = end;
    }

    Head end() {
        return end;
    }

    /** Whether there may be unneeded files that only a full sweep finds. */
    boolean leftDebris() {
        return debris;
    }

    void backdate(Instant earlier) {
        time = Collections.min(List.of(time, earlier));
    }

    void note(String name, Object content) {
        notes.put(name, log.manifests().json(content));
    }

    /** Makes a new state current, with the notes given so far. Its data files must be on the disk. */
    Commit commit(
            String reason,
            Optional<Commit.Deployed> template,
            List<StoredStream> streams,
            List<Commit.Original> originals,
            Map<String, Long> positions,
            boolean hasNewFiles) {
        LogEntry.Kept own = new LogEntry.Kept(
                end.commit().number() + 1,
                end.last() + 1,
                Optional.of(LocalDate.ofInstant(time, ZoneOffset.UTC).toString()));
        List<LogEntry.Kept> commits = retention().of(Lists.concat(List.of(own), end.commits()));
        List<LogEntry.Kept> earlier = commits.subList(1, commits.size());
        Commit commit = new Commit(
                Commit.FORMAT_VERSION,
                own.commit(),
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                reason,
                earlier.stream().map(LogEntry.Kept::commit).toList(),
                template,
                streams,
                originals,
                positions);
        // Only the entry of a commit that drops out tells which manifests go with it.
        debris |= end.commits().stream()
                .filter(kept -> !earlier.contains(kept))
                .anyMatch(kept -> log.entry(kept).isEmpty());
        Manifests.Draft draft = log.manifests().draft();
        if (!hasNewFiles) {
            // A change without new files, such as a rollback, may return to streams that have manifests already.
            earlier.forEach(kept -> log.entry(kept).ifPresent(draft::reuse));
        }
        Map<String, StoredStream> before =
                end.commit().streams().stream().collect(Collectors.toMap(StoredStream::name, stream -> stream));
        LogEntry.Change change = LogEntry.Change.of(
                        commit,
                        stream -> stream.equals(before.get(stream.name()))
                                ? requireNonNull(end.manifests().get(stream.name()))
                                : draft.add(log.manifests().json(stream)),
                        Sweep.released(end.commit(), commit))
                .restoring(Sweep.names(commit), mayBeRestored(hasNewFiles));
        append(
                draft,
                LogEntry.of(own.entry(), commits, allNotes(draft), Optional.of(change))
                        .with(retention()),
                commit);
        return commit;
    }

    /** Only a change without new files returns to earlier ones. What was restored stays so for as long as commits have it. */
    private Predicate<String> mayBeRestored(boolean hasNewFiles) {
        if (end.commits().stream().limit(1).anyMatch(LogEntry.Kept::mayHaveRestoredAll)) {
            return any -> true;
        }
        Set<String> restored =
                Set.copyOf(end.change().map(LogEntry.Change::restored).orElse(List.of()));
        if (hasNewFiles) {
            return restored::contains;
        }
        Set<String> had = Stream.concat(
                        Sweep.names(end.commit()),
                        end.manifests().values().stream().map(LogEntry.Part::file))
                .collect(Collectors.toSet());
        return name -> restored.contains(name) || !had.contains(name);
    }

    Retention retention() {
        // The number of a commit that was given up as lost is used again.
        Retention rule = end.newest().rule();
        Map<String, Long> tags = new HashMap<>(rule.tags());
        tags.values()
                .retainAll(end.commits().stream().map(LogEntry.Kept::commit).toList());
        return new Retention(rule.commits(), rule.days(), tags);
    }

    /** Puts another retention in force, in an entry that makes no commit. */
    void retain(Retention rule) {
        if (!rule.equals(retention())) {
            Manifests.Draft draft = log.manifests().draft();
            append(
                    draft,
                    LogEntry.of(end.last() + 1, rule.of(end.commits()), allNotes(draft), Optional.empty())
                            .with(rule),
                    end.commit());
            debris = true;
        }
    }

    void saveNotes() {
        Manifests.Draft draft = log.manifests().draft();
        Map<String, LogEntry.Part> all = allNotes(draft);
        if (!all.equals(end.newest().notes())) {
            append(
                    draft,
                    LogEntry.of(end.last() + 1, end.commits(), all, Optional.empty())
                            .with(retention()),
                    end.commit());
        }
    }

    private Map<String, LogEntry.Part> allNotes(Manifests.Draft draft) {
        draft.reuse(end.newest());
        Map<String, LogEntry.Part> all = new TreeMap<>(end.newest().notes());
        notes.forEach((name, content) -> all.put(name, draft.add(content)));
        return all;
    }

    private void append(Manifests.Draft draft, LogEntry entry, Commit current) {
        try {
            draft.write();
            log.append(entry);
        } catch (EdkException e) {
            debris = true;
            if (log.holds(entry)) {
                end = end.after(entry, current);
            }
            throw e;
        }
        end = end.after(entry, current);
        notes.clear();
    }
}
