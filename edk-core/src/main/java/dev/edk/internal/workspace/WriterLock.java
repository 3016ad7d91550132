package dev.edk.internal.workspace;

import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;

/** The one writer's lock. The system releases it when the process dies, so there is never a stale one. */
final class WriterLock {
    static final String FILE = "lock";

    private static final long POLL_MILLIS = 50;

    private WriterLock() {}

    static FileLocks.Held acquire(Path folder, Duration timeout, Runnable whileWaiting) throws IOException {
        long start = System.nanoTime();
        while (true) {
            Path file = Files.createDirectories(folder).resolve(FILE);
            Optional<FileLocks.Held> lock = FileLocks.tryExclusive(file, 0, Long.MAX_VALUE);
            if (lock.isPresent()) {
                // The file is gone if the workspace was deleted a moment ago.
                if (Files.exists(file)) {
                    return lock.get();
                }
                lock.get().close();
            }
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) >= 0) {
                throw Code.WORKSPACE_BUSY.error("Workspace " + Text.quote(String.valueOf(folder.getFileName()))
                        + " is busy: another command is writing to it.");
            }
            whileWaiting.run();
            try {
                Thread.sleep(POLL_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Code.CANCELLED.error("Interrupted while waiting for the workspace.");
            }
        }
    }
}
