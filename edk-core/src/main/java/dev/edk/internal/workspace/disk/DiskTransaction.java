package dev.edk.internal.workspace.disk;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.workspace.DataFolder;
import dev.edk.internal.workspace.NeededFiles;
import dev.edk.internal.workspace.OwnNames;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.log.Head;
import dev.edk.internal.workspace.log.Manifests;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.LogEntry;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The change of the one writer that has the lock. It sweeps when it ends. */
final class DiskTransaction extends Transaction {
    private final DiskWorkspace workspace;
    private final Disk disk;
    private final FileLocks.Held lock;

    /** The files of the rows on which the change before this one failed. */
    private final List<String> failedRows;

    /** Whether there may be unneeded files that only a full sweep finds. */
    private boolean debris;

    /** Data files reach the disk while later streams are computed. */
    private CompletableFuture<@Nullable Void> synced = CompletableFuture.completedFuture(null);

    private final ExecutorService syncing = Executors.newSingleThreadExecutor(work -> new Thread(work, "edk-sync"));

    private DiskTransaction(DiskWorkspace workspace, FileLocks.Held lock, Head end) {
        super(workspace.log(), end, workspace.work());
        this.workspace = workspace;
        this.disk = workspace.disk();
        this.lock = lock;
        this.failedRows = NeededFiles.failedRows(workspace, end.commit()).toList();
    }

    static Transaction begin(DiskWorkspace workspace, History history, FileLocks.Held lock) throws IOException {
        try {
            // A workspace that cannot be read is refused before anything in it changes.
            workspace.head();
            boolean logged = history.logged();
            boolean interrupted = Files.exists(unswept(workspace));
            prepareFolders(workspace);
            if (!logged) {
                new OldFormat(workspace).migrate();
            }
            DiskTransaction change = new DiskTransaction(workspace, lock, history.head());
            change.mark();
            if (interrupted || !logged || !change.end().whole()) {
                change.debris = !new Sweep(workspace, change.end()).everything();
            }
            return change;
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /** This file is there from a writer's start until it has swept, so it tells the next one of debris. */
    private static Path unswept(DiskWorkspace workspace) {
        return workspace.folder().resolve("unswept");
    }

    private static void prepareFolders(DiskWorkspace workspace) throws IOException {
        OwnFiles.delete(workspace.scratch(), workspace.disk());
        workspace.disk().write(unswept(workspace), new byte[0]);
        new Spills(workspace).deleteAbandoned();
        Files.createDirectories(workspace.work());
        for (String name : List.of(DataFolder.NAME, Manifests.FOLDER, CommitLog.FOLDER, OwnNames.SPILL)) {
            Files.createDirectories(workspace.folder().resolve(name));
        }
        if (workspace.log().reached() == 0) {
            workspace.disk().sync(workspace.folder());
        }
    }

    /** A workspace gets its marker with its first commit. */
    private void mark() {
        if (end().commit().number() > 0 && !Files.exists(workspace.manifest())) {
            workspace.mark();
        }
    }

    @Override
    public Workspace workspace() {
        return workspace;
    }

    @Override
    protected void write(Path scratch, byte[] content) throws IOException {
        disk.write(scratch, content);
    }

    @Override
    protected void take(Path file, DataFile data) throws IOException {
        disk.rename(file, workspace.data().place(data));
        syncLater(workspace.data().place(data));
        workspace.data().markSound(data);
    }

    private synchronized void syncLater(Path file) {
        synced = synced.thenRunAsync(() -> sync(file), syncing);
    }

    private void sync(Path path) {
        try {
            disk.sync(path);
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Files are immutable, so each is shared by a hard link where there can be one. The object cache touches its own, so those are copied. */
    @Override
    protected void share(DataFolder source, List<DataFile> files) throws IOException {
        List<Path> paths = source.paths(files);
        for (int i = 0; i < files.size(); i++) {
            Path own = workspace.data().place(files.get(i));
            if (!(source instanceof DiskData && linked(own, paths.get(i)))) {
                disk.sync(Files.copy(paths.get(i), own));
            }
        }
    }

    private static boolean linked(Path link, Path file) throws IOException {
        try {
            Files.createLink(link, file);
            return true;
        } catch (UnsupportedOperationException | FileSystemException anotherDisk) {
            return false;
        }
    }

    @Override
    protected void append(List<DataFile> files, Manifests.Draft parts, LogEntry entry, Runnable shown) {
        if (entry.change().isPresent() && !made().isEmpty()) {
            syncFailure().ifPresent(failure -> {
                throw failure;
            });
            sync(workspace.data().folder());
        }
        CommitLog log = workspace.log();
        // Only the entry of the one commit that drops out with a new one tells which files go with it.
        debris |= end().commits().stream()
                .filter(kept -> !entry.commits().contains(kept))
                .anyMatch(kept -> entry.change().isEmpty() || log.entry(kept).isEmpty());
        try {
            parts.write();
            log.append(entry);
        } catch (EdkException e) {
            debris = true;
            if (log.holds(entry)) {
                shown.run();
            }
            throw e;
        }
        shown.run();
        log.tryToReach(entry.number());
        mark();
    }

    /** Waits for the data files. */
    private synchronized Optional<RuntimeException> syncFailure() {
        return synced.handle(
                        (done, failure) -> Optional.ofNullable(failure).map(each -> (RuntimeException) each.getCause()))
                .join();
    }

    @Override
    protected void finish() {
        try (lock) {
            syncFailure();
            syncing.shutdown();
            tryToSaveNotes();
            if (sweep()) {
                disk.delete(unswept(workspace));
            }
        } catch (IOException | EdkException e) {
            // The next writer sweeps again.
        }
    }

    /** False if it left something for the next writer. */
    private boolean sweep() throws IOException {
        try {
            Sweep sweep = new Sweep(workspace, end());
            return debris
                    ? sweep.everything()
                    : sweep.latest(Stream.concat(made().stream().map(DataFile::name), failedRows.stream())
                            .toList());
        } finally {
            OwnFiles.delete(workspace.scratch(), disk);
        }
    }
}
