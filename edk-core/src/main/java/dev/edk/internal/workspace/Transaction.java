package dev.edk.internal.workspace;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.store.Uploaded;
import dev.edk.internal.value.FileParts;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.log.Head;
import dev.edk.internal.workspace.log.Manifests;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.LogEntry;
import dev.edk.internal.workspace.record.Retention;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/** One writer's change. Nothing that it does shows until it adds an entry to the log. */
public abstract class Transaction implements AutoCloseable {
    /** Files that are adopted together get no checksums above this many bytes, since one machine would have to read all that a cluster wrote. */
    private static final long LARGEST_CHECKED = 2L << 30;

    private final LogWriter log;
    private final Commit head;
    private final Path work;
    private final AtomicLong serial = new AtomicLong();

    /** The data files that this change has made, and those of them that its notes name. */
    private final Set<DataFile> made = ConcurrentHashMap.newKeySet();

    private final Set<DataFile> noted = ConcurrentHashMap.newKeySet();
    private boolean closed;

    /** {@code work} is an empty folder that goes with the change. */
    protected Transaction(CommitLog log, Head end, Path work) {
        this.log = new LogWriter(log, end);
        this.head = end.commit();
        this.work = work;
    }

    /** The workspace as this change sees it, with the files that it has adopted. */
    public abstract Workspace workspace();

    /** The commit that this change starts from. */
    public Commit head() {
        return head;
    }

    /** A path that does not exist yet, and is deleted with the change. */
    public Path scratchPath() {
        return work.resolve(Long.toString(serial.incrementAndGet()));
    }

    /** Makes a scratch file that data file. */
    protected abstract void take(Path file, DataFile data) throws IOException;

    /** Makes files of another workspace those of this one too. */
    protected abstract void share(DataFolder source, List<DataFile> files) throws IOException;

    protected void write(Path scratch, byte[] content) throws IOException {
        Files.write(scratch, content);
    }

    /**
     * Makes some data files and the parts of an entry last, and then creates the entry. {@code shown} runs once that is known to be in the
     * log, which it may be after a failure.
     */
    protected abstract void append(List<DataFile> files, Manifests.Draft parts, LogEntry entry, Runnable shown);

    /** Clears up after the change. Its outcome stands, whatever goes wrong here. */
    protected abstract void finish();

    /** Of a closed change: whether a rival's entry, which this one has not seen, may be the cause of its failure. */
    protected boolean lostRace(EdkException failure) {
        return false;
    }

    /** The end of the log, which moves with each entry of this change. */
    protected final Head end() {
        return log.end();
    }

    protected final Set<DataFile> made() {
        return made;
    }

    /** Moves finished files into the data folder, under names of their own. */
    public List<DataFile> adopt(List<Path> files, String extension) {
        try {
            long total = 0;
            for (Path file : files) {
                total += Files.size(file);
            }
            List<DataFile> adopted = new ArrayList<>();
            for (Path file : files) {
                DataFile data = new DataFile(
                        UUID.randomUUID() + "." + extension,
                        Files.size(file),
                        total <= LARGEST_CHECKED ? OptionalLong.of(FileParts.checksum(file)) : OptionalLong.empty());
                made.add(data);
                take(file, data);
                adopted.add(data);
            }
            return adopted;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Adopts the Parquet files of a whole stream. */
    public Segment adopt(List<Path> files, long rows) {
        return adopt(files, List.of(), rows);
    }

    /** Likewise, of which some are {@code uploaded} already. */
    public Segment adopt(List<Path> files, List<Uploaded> uploaded, long rows) {
        return new Segment(
                "",
                "",
                Lists.concat(
                        adopt(files, "parquet"),
                        uploaded.stream().map(this::adopt).toList()),
                rows,
                List.of());
    }

    /** Adopts a file that another machine has put into the data folder. */
    public DataFile adopt(Uploaded file) {
        DataFile data = new DataFile(file.name(), file.bytes(), OptionalLong.of(file.checksum()));
        made.add(data);
        return data;
    }

    public DataFile store(byte[] content, String extension) {
        Path file = scratchPath();
        try {
            write(file, content);
        } catch (IOException e) {
            throw failure(e);
        }
        return adopt(List.of(file), extension).get(0);
    }

    /** Makes a new state current, with the notes given so far, in one atomic step. */
    public Commit commit(String reason, Optional<Commit.Deployed> template, List<StoredStream> streams) {
        return commit(reason, template, streams, head.positions());
    }

    public Commit commit(
            String reason,
            Optional<Commit.Deployed> template,
            List<StoredStream> streams,
            Map<String, Long> positions) {
        return commit(reason, template, streams, head.originals(), positions);
    }

    /** Makes another workspace's commit current here. */
    public Commit commitCopy(Workspace source, Commit commit, List<Commit.Original> originals) {
        List<DataFile> files = commit.files().distinct().toList();
        made.addAll(files);
        try {
            share(source.data(), files);
        } catch (IOException e) {
            throw failure(e);
        }
        return commit(
                "clone of " + source.name() + "@" + commit.number(),
                commit.template(),
                commit.streams(),
                originals,
                commit.positions());
    }

    private synchronized Commit commit(
            String reason,
            Optional<Commit.Deployed> template,
            List<StoredStream> streams,
            List<Commit.Original> originals,
            Map<String, Long> positions) {
        add(log.commit(reason, template, streams, originals, positions, !made.isEmpty()));
        return end().commit();
    }

    private void add(LogWriter.Addition next) {
        Stream<DataFile> committed =
                next.entry().change().stream().flatMap(any -> next.current().files());
        List<DataFile> files = Stream.concat(committed.filter(made::contains), noted.stream())
                .distinct()
                .toList();
        append(files, next.parts(), next.entry(), () -> log.added(next));
    }

    /** Has the commit count for an earlier day. A later one would let the commits of the last days go too soon. */
    public synchronized void backdate(Instant earlier) {
        log.backdate(earlier);
    }

    synchronized Retention retention() {
        return log.retention();
    }

    /** Puts another retention in force, in an entry that makes no commit. */
    synchronized void retain(Retention rule) {
        log.retain(rule).ifPresent(this::add);
    }

    /** The number of the current commit, which moves with this change's own. */
    public synchronized long current() {
        return end().commit().number();
    }

    /** Replaces a note: a fact that belongs to no commit. It shows and lasts from the next {@link #commit} or {@link #saveNotes}. Closing tries to save what is left. */
    public synchronized void note(String name, Object content) {
        log.note(name, Optional.of(content));
    }

    /** As {@link #note}, of one that names data files of this change. */
    void note(String name, Object content, Stream<DataFile> files) {
        files.forEach(noted::add);
        note(name, content);
    }

    protected final synchronized void dropNote(String name) {
        log.note(name, Optional.empty());
    }

    /** Saves the notes given so far, in an entry that makes no commit. It writes nothing if they are as they were. */
    public synchronized void saveNotes() {
        log.notesAlone().ifPresent(this::add);
    }

    /** Goes on from a later end of the log, without the notes that are unsaved. */
    protected final synchronized void moveTo(Head later) {
        log.moveTo(later);
    }

    /** Says, with the next entry, that sinks are published after it. Where no lock keeps other writers away, they wait a while for that. */
    public void startPublishing() {}

    /** Saves the notes that {@code note} gives once sinks are published. If a rival has written since, it runs again and sees that one's notes. */
    public void finishPublishing(Runnable note) {
        note.run();
        saveNotes();
    }

    protected final EdkException failure(IOException cause) {
        return EdkException.io("write to workspace " + workspace().name(), cause);
    }

    @Override
    public final synchronized void close() {
        if (!closed) {
            closed = true;
            finish();
        }
    }

    /** For {@link #finish}. */
    protected final void tryToSaveNotes() {
        try {
            saveNotes();
        } catch (EdkException unsaved) {
            // Whoever depends on a note has saved it.
        }
    }
}
