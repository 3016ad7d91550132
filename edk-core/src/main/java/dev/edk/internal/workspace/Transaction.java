package dev.edk.internal.workspace;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The one writer's change. Nothing that it does shows until {@link #commit} swaps the manifest. */
public final class Transaction implements AutoCloseable {
    private static final int KEPT_COMMITS = 10;

    private final Workspace workspace;
    private final Disk disk;
    private final FileLocks.Held lock;
    private final Commit head;
    /** Data files reach the disk while later streams are computed. */
    private CompletableFuture<@Nullable Void> synced = CompletableFuture.completedFuture(null);

    private final ExecutorService syncing = Executors.newSingleThreadExecutor(work -> new Thread(work, "edk-sync"));
    private final AtomicLong serial = new AtomicLong();

    private Transaction(Workspace workspace, FileLocks.Held lock) {
        this.workspace = workspace;
        this.disk = workspace.disk();
        this.lock = lock;
        this.head = workspace.head();
    }

    static Transaction begin(Workspace workspace, FileLocks.Held lock) throws IOException {
        try {
            Transaction change = new Transaction(workspace, lock);
            Files.createDirectories(workspace.data());
            Files.createDirectories(workspace.commits());
            change.sweep();
            Files.createDirectories(change.work());
            return change;
        } catch (IOException | RuntimeException e) {
            lock.close();
            throw e;
        }
    }

    /** The commit that this change starts from. */
    public Commit head() {
        return head;
    }

    private Path scratch() {
        return workspace.folder().resolve("scratch");
    }

    /** Holds all scratch paths, so that deleting it also deletes whatever an engine wrote beside them. */
    private Path work() {
        return scratch().resolve("0");
    }

    /** A path that does not exist yet, and is deleted with the change. */
    public Path scratchPath() {
        return work().resolve(Long.toString(serial.incrementAndGet()));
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

    /** Makes a new state current, in one atomic step. */
    public Commit commit(String reason, Optional<Commit.Deployed> template, List<StoredStream> streams) {
        return commit(reason, template, streams, head.originals());
    }

    /** Makes another workspace's commit current here. Its files are immutable, so each is shared by a hard link where there can be one. */
    public Commit commitCopy(Workspace source, Commit commit, List<Commit.Original> originals) {
        for (DataFile file : commit.files().distinct().toList()) {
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
                "clone of " + source.name() + "@" + commit.number(), commit.template(), commit.streams(), originals);
    }

    private Commit commit(
            String reason,
            Optional<Commit.Deployed> template,
            List<StoredStream> streams,
            List<Commit.Original> originals) {
        List<Long> kept = Stream.concat(Stream.of(head.number()), head.kept().stream())
                .filter(number -> number > 0)
                .limit(KEPT_COMMITS - 1)
                .toList();
        Commit commit = new Commit(
                Commit.FORMAT_VERSION,
                head.number() + 1,
                Instant.now().truncatedTo(ChronoUnit.SECONDS).toString(),
                reason,
                kept,
                template,
                streams,
                originals);
        try {
            byte[] json = WorkspaceJson.MAPPER.writeValueAsBytes(commit);
            syncFailure().ifPresent(failure -> {
                throw failure;
            });
            disk.sync(workspace.data());
            replace(workspace.commitFile(commit.number()), json);
            replace(workspace.manifest(), json);
            return commit;
        } catch (IOException e) {
            throw failure(e);
        }
    }

    /** Replaces a side file that no commit depends on. */
    public void note(String name, Object content) {
        try {
            replace(workspace.folder().resolve(name + ".json"), WorkspaceJson.MAPPER.writeValueAsBytes(content));
        } catch (IOException e) {
            throw failure(e);
        }
    }

    private void replace(Path target, byte[] content) throws IOException {
        Path draft = scratchPath();
        disk.write(draft, content);
        disk.sync(draft);
        disk.rename(draft, target);
        disk.sync(requireNonNull(target.getParent()));
    }

    /** Waits for the data files. */
    private synchronized Optional<RuntimeException> syncFailure() {
        return synced.handle(
                        (done, failure) -> Optional.ofNullable(failure).map(each -> (RuntimeException) each.getCause()))
                .join();
    }

    private EdkException failure(IOException cause) {
        return EdkException.io("write to workspace " + workspace.name(), cause);
    }

    /** Deletes scratch files, the commits that are neither kept nor pinned, and the data files that no commit names. */
    private void sweep() throws IOException {
        for (Path entry : OwnFiles.entries(scratch()).filter(OwnFiles::isOwn).toList()) {
            disk.delete(entry);
        }
        if (Files.isDirectory(scratch(), LinkOption.NOFOLLOW_LINKS)
                && OwnFiles.entries(scratch()).findAny().isEmpty()) {
            Files.delete(scratch());
        }
        Commit current = workspace.head();
        for (long number : workspace.commitNumbers()) {
            if (number != current.number() && !current.kept().contains(number)) {
                try (FileLocks.Held unread =
                        Pins.exclude(workspace.folder(), number).orElse(null)) {
                    if (unread != null) {
                        disk.delete(workspace.commitFile(number));
                    }
                }
            }
        }
        Set<String> needed = new HashSet<>();
        Consumer<Commit> keep = commit -> {
            commit.files().map(DataFile::name).forEach(needed::add);
            commit.streams().forEach(stream -> KeptFigures.fileName(stream).ifPresent(needed::add));
        };
        keep.accept(current);
        FailedStreams.of(workspace, current).forEach(stream -> stream.files().forEach(file -> needed.add(file.name())));
        for (long number : workspace.commitNumbers()) {
            try {
                if (number != current.number()) {
                    WorkspaceJson.commit(workspace.commitFile(number)).ifPresent(keep);
                }
            } catch (EdkException unreadable) {
                // Its files are not known, and it may yet be restored from a backup.
                return;
            }
        }
        for (Path file :
                OwnFiles.entries(workspace.data()).filter(OwnFiles::isOwn).toList()) {
            if (!needed.contains(file.getFileName().toString())) {
                disk.delete(file);
            }
        }
    }

    @Override
    public void close() {
        try (lock) {
            syncFailure();
            syncing.shutdown();
            sweep();
        } catch (IOException e) {
            /* The outcome stands, and the next writer sweeps again. */
        }
    }
}
