package dev.edk.internal.workspace.record;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import java.time.LocalDate;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One entry of the commit log. {@code commits} are the current commit and those kept before it, newest first. An entry without a {@code change} only replaces notes, or the {@code retention}, which is absent while it is the default. A writer knows its own entry by the {@code id}.
 */
public record LogEntry(
        long number,
        String id,
        List<Kept> commits,
        Map<String, Part> notes,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<Change> change,
        @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<Retention> retention) {
    private static final Pattern FILE_NAME = Pattern.compile("[0-9a-f-]+\\.[a-z]+");

    /** Stands for the newest entry of an empty log. */
    public static final LogEntry NONE = new LogEntry(0, "", List.of(), Map.of(), Optional.empty(), Optional.empty());

    /** A commit's number, that of the entry which made it, and the day in UTC that it counts for. */
    public record Kept(
            long commit,
            long entry,
            @JsonInclude(JsonInclude.Include.NON_ABSENT) Optional<String> day) {
        public Kept {
            day = day.map(text -> LocalDate.parse(text).toString());
        }

        /** A commit without a day is from an earlier format, which does not say what it has restored. */
        public boolean mayHaveRestoredAll() {
            return day.isEmpty();
        }
    }

    /** An immutable file of the manifests folder, with its CRC-32C: a stream's manifest, or a note. */
    public record Part(String file, long checksum) {
        public Part {
            requireFileName(file);
        }
    }

    /**
     * What a commit holds, with its streams in their order. {@code released} names the data files that the commit
     * before it needed and this one does not. {@code restored} names those of its data files and manifests that a rollback may have brought back. Any other that an earlier commit has is in every commit since.
     */
    public record Change(
            String time,
            String reason,
            Optional<Commit.Deployed> template,
            Map<String, Part> streams,
            List<Commit.Original> originals,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
            Map<String, Long> positions,

            List<String> released,

            @JsonInclude(JsonInclude.Include.NON_EMPTY) @JsonSetter(nulls = Nulls.AS_EMPTY)
            List<String> restored) {
        public Change {
            streams.values().forEach(part -> requireNonNull(part));
            released.forEach(LogEntry::requireFileName);
        }

        public static Change of(Commit commit, Function<StoredStream, Part> manifest, List<String> released) {
            Map<String, Part> streams = new LinkedHashMap<>();
            commit.streams().forEach(stream -> streams.put(stream.name(), manifest.apply(stream)));
            return new Change(
                    commit.time(),
                    commit.reason(),
                    commit.template(),
                    streams,
                    commit.originals(),
                    commit.positions(),
                    released,
                    List.of());
        }

        /** With those of its data files and manifests as {@code restored} that pass a test. */
        public Change restoring(Stream<String> dataFiles, Predicate<String> test) {
            List<String> names = Stream.concat(
                            dataFiles, streams.values().stream().map(Part::file))
                    .distinct()
                    .filter(test)
                    .toList();
            return new Change(time, reason, template, streams, originals, positions, released, names);
        }
    }

    public LogEntry {
        notes.values().forEach(part -> requireNonNull(part));
        long later = number + 1;
        for (Kept kept : commits) {
            if (kept.entry() >= later) {
                throw new IllegalArgumentException("The commits are out of order");
            }
            later = kept.entry();
        }
        if (change.isPresent() != (!commits.isEmpty() && commits.get(0).entry() == number)) {
            throw new IllegalArgumentException("An entry is the current commit exactly if it has a change");
        }
    }

    /** A new entry, with an id of its own. */
    public static LogEntry of(long number, List<Kept> commits, Map<String, Part> notes, Optional<Change> change) {
        return new LogEntry(number, UUID.randomUUID().toString(), commits, notes, change, Optional.empty());
    }

    public LogEntry with(Retention rule) {
        return new LogEntry(
                number, id, commits, notes, change, Optional.of(rule).filter(any -> !rule.equals(Retention.DEFAULT)));
    }

    /** The retention in force from this entry on. */
    public Retention rule() {
        return retention.orElse(Retention.DEFAULT);
    }

    private static void requireFileName(String name) {
        if (!FILE_NAME.matcher(name).matches()) {
            throw new IllegalArgumentException(name + " is not the name of a workspace's file");
        }
    }

    /** The manifests of its streams, by name. None if it only replaces notes. */
    public Map<String, Part> streams() {
        return change.map(Change::streams).orElse(Map.of());
    }

    public Stream<Part> parts() {
        return Stream.concat(notes.values().stream(), streams().values().stream());
    }
}
