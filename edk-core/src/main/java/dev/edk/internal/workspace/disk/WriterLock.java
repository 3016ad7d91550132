package dev.edk.internal.workspace.disk;

import dev.edk.internal.workspace.Patience;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.Semaphore;

/** The one writer's lock. The system releases it when the process dies, so there is never a stale one. */
final class WriterLock {
    static final String FILE = "lock";
    private static final long POLL_MILLIS = 50;

    /** This program's writers wait here, and only one of them waits for the lock. */
    private final Semaphore turn = new Semaphore(1, true);

    FileLocks.Held acquire(DiskWorkspace workspace, Patience patience) throws IOException {
        patience.take(workspace, turn);
        try {
            FileLocks.Held lock = poll(workspace, patience);
            return () -> {
                try {
                    lock.close();
                } finally {
                    turn.release();
                }
            };
        } catch (IOException | RuntimeException e) {
            turn.release();
            throw e;
        }
    }

    private static FileLocks.Held poll(DiskWorkspace workspace, Patience patience) throws IOException {
        while (true) {
            Path file = Files.createDirectories(workspace.folder()).resolve(FILE);
            Optional<FileLocks.Held> lock = FileLocks.tryExclusive(file, 0, Long.MAX_VALUE);
            if (lock.isPresent()) {
                // The file is gone if the workspace was deleted a moment ago.
                if (Files.exists(file)) {
                    return lock.get();
                }
                lock.get().close();
            }
            patience.pause(workspace, POLL_MILLIS);
        }
    }
}
