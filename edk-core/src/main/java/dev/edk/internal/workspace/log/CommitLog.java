package dev.edk.internal.workspace.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.LogEntry;
import dev.edk.internal.workspace.record.LogEntry.Kept;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Numbered entries, each created once. The newest says what the workspace holds. */
public final class CommitLog {
    public static final String FOLDER = "log";
    public static final Pattern ENTRY = Pattern.compile("[1-9][0-9]{0,17}\\.json");

    /**
     * Holds a number that the log has reached. Without it, a log that lost its newest entry would look like a sound
     * one. It is written after the entry, so it may lag behind.
     */
    public static final String REACHED = "reached.txt";

    /** The user lists here the damaged files that no backup can restore. Only then does a reader pass over them. */
    public static final String LOST = "lost.txt";

    private final ObjectStore store;
    private final Address workspace;
    private final Manifests manifests;

    public CommitLog(ObjectStore store, Address workspace, ObjectMapper json) {
        this.store = store;
        this.workspace = workspace;
        this.manifests = new Manifests(store, workspace.resolve(Manifests.FOLDER), json);
    }

    public Manifests manifests() {
        return manifests;
    }

    /** Within the workspace. */
    public static String path(long entry) {
        return FOLDER + "/" + entry + ".json";
    }

    public Address address(long entry) {
        return workspace.resolve(path(entry));
    }

    /** Of the entries that are there. */
    public NavigableSet<Long> numbers() {
        return store.children(workspace.resolve(FOLDER)).keySet().stream()
                .filter(ENTRY.asMatchPredicate())
                .map(name -> Long.valueOf(name.substring(0, name.indexOf('.'))))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The number in {@link #REACHED}, or 0. */
    public long reached() {
        String text = text(REACHED).strip();
        return ENTRY.matcher(text + ".json").matches() ? Long.parseLong(text) : 0;
    }

    public void reach(long number) {
        store.putHint(workspace.resolve(REACHED), (number + "\n").getBytes(UTF_8));
    }

    private String text(String name) {
        return store.bytes(workspace.resolve(name))
                .map(bytes -> new String(bytes, UTF_8))
                .orElse("");
    }

    /** Empty if it is missing or damaged. */
    public Optional<LogEntry> entry(long number) {
        return store.bytes(address(number)).flatMap(bytes -> parse(number, bytes));
    }

    /** Empty if it is not the entry of that number. */
    public Optional<LogEntry> parse(long number, byte[] content) {
        return manifests.parse(content, LogEntry.class).filter(entry -> entry.number() == number);
    }

    /** Empty if it is missing or damaged. */
    public Optional<LogEntry> entry(Kept commit) {
        return entry(commit.entry())
                .filter(entry ->
                        entry.change().isPresent() && entry.commits().get(0).equals(commit));
    }

    /** The commit that an entry made. Empty if a manifest of it is missing or damaged. */
    public Optional<Commit> commit(LogEntry entry) {
        manifests.prefetch(entry.streams().values());
        List<StoredStream> streams = entry.streams().values().stream()
                .flatMap(part -> manifests.stream(part).stream())
                .toList();
        return streams.size() == entry.streams().size()
                ? Optional.of(commit(entry, streams, entry.commits()))
                : Optional.empty();
    }

    /** The current commit, and the wanted ones of those kept before it, newest first. These may be {@link Commit#damaged}. */
    public List<Commit> commits(Head head, Predicate<Long> wanted) {
        Stream<Commit> earlier = head.commits().stream()
                .skip(1)
                .filter(kept -> wanted.test(kept.commit()))
                .map(kept -> entry(kept).flatMap(this::commit).orElseGet(() -> Commit.unreadable(kept.commit())));
        return Stream.concat(Stream.of(head.commit()), earlier).toList();
    }

    private static Commit commit(LogEntry entry, List<StoredStream> streams, List<Kept> kept) {
        LogEntry.Change change = entry.change().orElseThrow();
        return new Commit(
                Commit.FORMAT_VERSION,
                entry.commits().get(0).commit(),
                change.time(),
                change.reason(),
                kept.stream().skip(1).map(Kept::commit).toList(),
                change.template(),
                streams,
                change.originals(),
                change.positions());
    }

    /** The highest number that the log has, or is known to have reached. */
    private long last() {
        // In this order, the listing can only be ahead.
        long reached = reached();
        return Math.max(reached, numbers().stream().reduce(0L, Math::max));
    }

    /** The newest entry, or {@link LogEntry#NONE}. */
    public LogEntry newest() {
        long last = last();
        return entry(last).orElseGet(() -> before(last));
    }

    /** The newest sound entry before one that is missing or damaged. */
    private LogEntry before(long lost) {
        if (lost == 0) {
            return LogEntry.NONE;
        }
        requireGivenUp(lost);
        long number = Objects.requireNonNullElse(numbers().lower(lost), 0L);
        return entry(number).orElseGet(() -> before(number));
    }

    /** Reads the newest entry and the current commit, and nothing earlier. The log must have reached {@code atLeast}. */
    public Head head(long atLeast) {
        long last = Math.max(atLeast, last());
        return head(last, entry(last));
    }

    /** For a caller who has found the highest number, and has read its entry if that is sound. */
    public Head head(long last, Optional<LogEntry> found) {
        LogEntry newest = found.orElseGet(() -> before(last));
        for (List<Kept> kept = newest.commits(); !kept.isEmpty(); kept = kept.subList(1, kept.size())) {
            Optional<LogEntry> current = newest.change().isPresent() ? Optional.of(newest) : entry(kept.get(0));
            if (current.isPresent()) {
                LogEntry entry = current.get();
                manifests.forgetAllBut(Stream.concat(entry.parts(), newest.parts()));
                return new Head(last, newest, kept, entry.change(), commit(entry, currentStreams(entry), kept));
            }
            requireGivenUp(kept.get(0).entry());
        }
        return new Head(last, newest, List.of(), Optional.empty(), Commit.NONE);
    }

    private List<StoredStream> currentStreams(LogEntry entry) {
        List<StoredStream> streams = new ArrayList<>();
        manifests.prefetch(entry.streams().values());
        entry.streams()
                .forEach(
                        (name, part) -> manifests.stream(part)
                                .ifPresentOrElse(
                                        streams::add,
                                        () -> requireGivenUp(
                                                Manifests.FOLDER + "/" + part.file(),
                                                "The manifest of " + name,
                                                "Then deploy, which builds the stream anew, without its written value or versions.")));

        return streams;
    }

    private void requireGivenUp(long entry) {
        requireGivenUp(
                path(entry),
                "Entry " + entry + " of the workspace's log",
                "The workspace then goes back to the entry before it, or is empty if there is none.");
    }

    private void requireGivenUp(String path, String what, String outcome) {
        if (text(LOST).lines().map(String::strip).noneMatch(path::equals)) {
            Address file = workspace.resolve(path);
            throw Code.DAMAGED_DATA
                    .because(what + " is " + (store.find(file).isPresent() ? "damaged." : "missing."))
                    .withHelp("Restore the file from a backup. Or give it up: add the line " + path + " to the file "
                            + workspace.resolve(LOST) + ". " + outcome)
                    .at(new Location(file.text(), 0))
                    .error();
        }
    }

    /**
     * Creates the entry, whose parts must be written already. After a failure, {@link #holds} says whether the entry
     * shows all the same.
     */
    public void append(LogEntry entry) {
        Address address = address(entry.number());
        byte[] content = manifests.json(entry);
        boolean created;
        try {
            created = store.create(address, content);
        } catch (EdkException unknown) {
            if (!holds(entry)) {
                throw unknown;
            }
            // It shows, but only a request that ends well says that it will last.
            created = store.create(address, content);
        }
        if (!created && !holds(entry)) {
            throw overtaken();
        }
    }

    public EdkException overtaken() {
        return Code.WORKSPACE_BUSY.error(
                "Another command wrote to workspace " + Text.quote(workspace.name()) + " first.",
                "Run this one again.");
    }

    /** As {@link #reach}, for the writer of that entry, which stands even if this fails. */
    public void tryToReach(long number) {
        try {
            reach(number);
        } catch (EdkException lagging) {
            // Readers find the entry all the same, and a later writer catches up.
        }
    }

    /** Whether the entry of that number is this one, and not another writer's. */
    public boolean holds(LogEntry entry) {
        return entry(entry.number())
                .filter(found -> found.id().equals(entry.id()))
                .isPresent();
    }

    /** Writes the first entries of a log that nothing reads yet. */
    public void fill(List<LogEntry> entries) {
        store.putNew(entries.stream().collect(Collectors.toMap(entry -> address(entry.number()), manifests::json)));
    }

    public void delete(long entry) {
        store.delete(address(entry));
    }
}
