package dev.edk.internal.workspace;

import static java.util.Objects.requireNonNull;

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

/** Draws up the entries of one {@link Transaction}: its commit, its notes, or a new retention. Not thread-safe. */
final class LogWriter {
    private final CommitLog log;

    /** An entry, the new files that it names, and the commit that it makes or keeps. */
    record Addition(LogEntry entry, Manifests.Draft parts, Commit current) {}

    /** The end of the log, which moves with each entry of this change. Any thread may read it. */
    private volatile Head end;

    /** The notes that are in no entry yet. An empty one is to be dropped. */
    private final Map<String, Optional<byte[]>> notes = new TreeMap<>();

    /** The time whose day its commit counts for. */
    private Instant time = Instant.now();

    LogWriter(CommitLog log, Head end) {
        this.log = log;
        this.end = end;
    }

    Head end() {
        return end;
    }

    void added(Addition next) {
        moveTo(end.after(next.entry(), next.current()));
    }

    void moveTo(Head later) {
        end = later;
        notes.clear();
    }

    void backdate(Instant earlier) {
        time = Collections.min(List.of(time, earlier));
    }

    void note(String name, Optional<Object> content) {
        notes.put(name, content.map(log.manifests()::json));
    }

    /** The entry that makes a new state current, with the notes given so far. */
    Addition commit(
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
                        NeededFiles.released(end.commit(), commit))
                .restoring(NeededFiles.names(commit), mayBeRestored(hasNewFiles));
        return new Addition(
                LogEntry.of(own.entry(), commits, allNotes(draft), Optional.of(change))
                        .with(retention()),
                draft,
                commit);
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
                        NeededFiles.names(end.commit()),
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

    /** The entry that puts a retention in force, unless it is already. */
    Optional<Addition> retain(Retention rule) {
        return Optional.of(rule)
                .filter(any -> !rule.equals(retention()))
                .map(any -> withoutCommit(rule.of(end.commits()), rule));
    }

    /** The entry that saves the notes, unless they are as they were. */
    Optional<Addition> notesAlone() {
        return Optional.of(withoutCommit(end.commits(), retention()))
                .filter(next -> !next.entry().notes().equals(end.newest().notes()));
    }

    private Addition withoutCommit(List<LogEntry.Kept> commits, Retention rule) {
        Manifests.Draft draft = log.manifests().draft();
        return new Addition(
                LogEntry.of(end.last() + 1, commits, allNotes(draft), Optional.empty())
                        .with(rule),
                draft,
                end.commit());
    }

    private Map<String, LogEntry.Part> allNotes(Manifests.Draft draft) {
        draft.reuse(end.newest());
        Map<String, LogEntry.Part> all = new TreeMap<>(end.newest().notes());
        notes.forEach((name, content) ->
                content.ifPresentOrElse(bytes -> all.put(name, draft.add(bytes)), () -> all.remove(name)));
        return all;
    }
}
