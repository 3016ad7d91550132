package dev.edk.internal.workspace;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.log.Head;
import dev.edk.internal.workspace.log.Manifests;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one writer's change. Nothing that it does shows until it adds an entry to the log. */
public final class Transaction implements AutoCloseable {
    private final Workspace workspace;
    private final Disk disk;
    private final FileLocks.Held lock;
    private final LogWriter log;
    private final Commit head;

    /** The data files that this change has made. */
    private final Set<String> made = ConcurrentHashMap.newKeySet();

    /** The files of the rows on which the change before this one failed. */
    private final List<String> failedRows;

    /** Whether there may be unneeded files that only a full sweep finds. */
    private boolean debris;

    private boolean closed;

    /** Data files reach the disk while later streams are computed. */
    private CompletableFuture<@Nullable Void> synced = CompletableFuture.completedFuture(null);

    private final ExecutorService syncing = Executors.newSingleThreadExecutor(work -> new Thread(work, "edk-sync"));
    private final AtomicLong serial = new AtomicLong();

    private Transaction(Workspace workspace, FileLocks.Held lock, Head end) {
        this.workspace = workspace;
        this.disk = workspace.disk();
        this.lock = lock;
        this.log = new LogWriter(workspace.log(), end);
        this.head = end.commit();
        this.failedRows = Sweep.failedRows(workspace, head).toList();
    }

    static Transaction begin(Workspace workspace, History history, FileLocks.Held lock) throws IOException {
        try {
            // A workspace that cannot be read is refused before anything in it changes.
            workspace.head();
            boolean logged = history.logged();
            boolean interrupted = Files.exists(unswept(workspace));
            prepareFolders(workspace);
            if (!logged) {
                new OldFormat(workspace).migrate();
            }
            Transaction change = new Transaction(workspace, lock, history.head());
            change.mark();
            if (interrupted || !logged || !change.log.end().whole()) {
                change.debris = !new Sweep(workspace, change.log.end()).everything();
            }
            return change;
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /** This file is there from a writer's start until it has swept, so it tells the next one of debris. */
    private static Path unswept(Workspace workspace) {
        return workspace.folder().resolve("unswept");
    }

    private static void prepareFolders(Workspace workspace) throws IOException {
        OwnFiles.delete(workspace.scratch(), workspace.disk());
        workspace.disk().write(unswept(workspace), new byte[0]);
        new Spills(workspace).deleteAbandoned();
        Files.createDirectories(workspace.work());
        Path folder = workspace.folder();
        for (Path each : List.of(
                workspace.data(),
                folder.resolve(Manifests.FOLDER),
                folder.resolve(CommitLog.FOLDER),
                folder.resolve(Spills.FOLDER))) {
            Files.createDirectories(each);
        }
        if (workspace.log().reached() == 0) {
            workspace.disk().sync(folder);
        }
    }

    /** A workspace gets its marker with its first commit. */
    private void mark() {
        if (log.end().commit().number() > 0 && !Files.exists(workspace.manifest())) {
            workspace.mark();
        }
    }

    /** The commit that this change starts from. */
    public Commit head() {
        return head;
    }

    /** A path that does not exist yet, and is deleted with the change. */
    public Path scratchPath() {
        return workspace.work().resolve(Long.toString(serial.incrementAndGet()));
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
                        total <= Workspace.LARGEST_CHECKED
                                ? OptionalLong.of(Workspace.checksum(file))
                                : OptionalLong.empty());
                made.add(data.name());
                disk.rename(file, workspace.path(data));
                syncLater(workspace.path(data));
                workspace.markSound(data);
                adopted.add(data);
            }
            return adopted;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private synchronized void syncLater(Path file) {
        Runnable sync = () -> {
            try {
                disk.sync(file);
            } catch (IOException e) {
                throw failure(e);
            }
        };
        synced = synced.thenRunAsync(sync, syncing);
    }

    /** Adopts the Parquet files of a whole stream. */
    public Segment adopt(List<Path> files, long rows) {
        return new Segment("", "", adopt(files, "parquet"), rows, List.of());
    }

    public DataFile store(byte[] content, String extension) {
        Path file = scratchPath();
        try {
            disk.write(file, content);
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

    /** Makes another workspace's commit current here. Its files are immutable, so each is shared by a hard link where there can be one. */
    public Commit commitCopy(Workspace source, Commit commit, List<Commit.Original> originals) {
        for (DataFile file : commit.files().distinct().toList()) {
            made.add(file.name());
            try {
                try {
                    Files.createLink(workspace.path(file), source.path(file));
                } catch (UnsupportedOperationException | FileSystemException anotherDisk) {
                    disk.sync(Files.copy(source.path(file), workspace.path(file)));
                }
            } catch (IOException e) {
                throw failure(e);
            }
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
        if (!made.isEmpty()) {
            syncData();
        }
        Commit commit = log.commit(reason, template, streams, originals, positions, !made.isEmpty());
        mark();
        return commit;
    }

    /** Has the commit count for an earlier day. A later one would let the commits of the last days go too soon. */
    public synchronized void backdate(Instant earlier) {
        log.backdate(earlier);
    }

    /** For a change of the retention, by the thread that began it. */
    LogWriter log() {
        return log;
    }

    /** The number of the current commit, which moves with this change's own. */
    public synchronized long current() {
        return log.end().commit().number();
    }

    private void syncData() {
        syncFailure().ifPresent(failure -> {
            throw failure;
        });
        try {
            disk.sync(workspace.data());
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /**
     * Replaces a note: a fact that belongs to no commit. It shows and lasts from the next {@link #commit} or
     * {@link #saveNotes}. Closing tries to save what is left.
     */
    public synchronized void note(String name, Object content) {
        log.note(name, content);
    }

    /** Saves the notes given so far, in an entry that makes no commit. It writes nothing if they are as they were. */
    public synchronized void saveNotes() {
        log.saveNotes();
    }

    /** Waits for the data files. */
    private synchronized Optional<RuntimeException> syncFailure() {
        return synced.handle(
                        (done, failure) -> Optional.ofNullable(failure).map(each -> (RuntimeException) each.getCause()))
                .join();
    }

    private EdkException failure(IOException cause) {
        return workspace.writeFailure(cause);
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        try (lock) {
            syncFailure();
            syncing.shutdown();
            try {
                saveNotes();
            } catch (EdkException unsaved) {
                /* Whoever depends on a note has saved it. */
            }
            if (sweep()) {
                disk.delete(unswept(workspace));
            }
        } catch (IOException | EdkException e) {
            /* The outcome stands, and the next writer sweeps again. */
        }
    }

    /** False if it left something for the next writer. */
    private boolean sweep() throws IOException {
        try {
            Sweep sweep = new Sweep(workspace, log.end());
            return (debris || log.leftDebris())
                    ? sweep.everything()
                    : sweep.latest(
                            Stream.concat(made.stream(), failedRows.stream()).toList());
        } finally {
            OwnFiles.delete(workspace.scratch(), disk);
        }
    }
}
