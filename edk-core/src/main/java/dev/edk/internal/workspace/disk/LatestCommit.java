package dev.edk.internal.workspace.disk;

import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Remembers the current commit for readers, who share one pin of it. Two looks at the log tell whether it still is the current one. */
final class LatestCommit {
    private final DiskWorkspace workspace;
    private final Path reached;
    private volatile @Nullable Known known;

    LatestCommit(DiskWorkspace workspace) {
        this.workspace = workspace;
        reached = workspace.folder().resolve(CommitLog.REACHED);
    }

    /** {@code read} pins the current commit as the log has it. */
    Workspace.Pinned pin(Supplier<Workspace.Pinned> read) throws IOException {
        Known last = known;
        if (last != null && last.join()) {
            if (last.isCurrent()) {
                return new Workspace.Pinned(workspace, last.commit, last.failed, last::leave);
            }
            last.leave();
        }
        Optional<List<Object>> stamp = stamp();
        File next = workspace
                .log()
                .address(workspace.log().reached() + 1)
                .local()
                .orElseThrow()
                .toFile();
        Workspace.Pinned pinned = read.get();
        known = stamp.map(before -> new Known(pinned, next, before)).orElse(null);
        return pinned;
    }

    void forget() {
        known = null;
    }

    private Optional<List<Object>> stamp() {
        try {
            BasicFileAttributes file = Files.readAttributes(reached, BasicFileAttributes.class);
            return Optional.of(Arrays.asList(file.fileKey(), file.lastModifiedTime()));
        } catch (IOException noLog) {
            return Optional.empty();
        }
    }

    /** A commit that was read when the log had no {@code next} entry. */
    private final class Known {
        final Commit commit;
        final List<StoredStream> failed;
        private final File next;
        private final List<Object> stamp;
        private Optional<FileLocks.Held> pin = Optional.empty();
        private int readers;

        Known(Workspace.Pinned read, File next, List<Object> stamp) {
            commit = read.commit();
            failed = read.failed();
            this.next = next;
            this.stamp = stamp;
        }

        /** A sweep notes what the log has reached before it deletes an entry, so this order misses none. */
        boolean isCurrent() {
            return !next.exists() && stamp().filter(stamp::equals).isPresent();
        }

        synchronized boolean join() throws IOException {
            if (readers == 0) {
                pin = isCurrent() ? Pins.pin(workspace.folder(), commit.number()) : Optional.empty();
            }
            readers += pin.isPresent() ? 1 : 0;
            return pin.isPresent();
        }

        synchronized void leave() {
            if (--readers == 0) {
                workspace.release(pin.orElseThrow());
            }
        }
    }
}
