package dev.edk.internal.workspace;

import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;

/** The one writer's lock. The system releases it when the process dies, so there is never a stale one. */
final class WriterLock {
    static final String FILE = "lock";

    private static final long POLL_MILLIS = 50;
    private static final long TURN_MILLIS = 1000;

    private WriterLock() {}

    /** It takes the {@code turn} first, and gives that back with the lock. */
    static FileLocks.Held acquire(Path folder, Semaphore turn, Duration timeout, Runnable whileWaiting)
            throws IOException {
        long start = System.nanoTime();
        Runnable goOn = () -> {
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) >= 0) {
                throw Code.WORKSPACE_BUSY.error("Workspace " + Text.quote(String.valueOf(folder.getFileName()))
                        + " is busy: another command is writing to it.");
            }
            whileWaiting.run();
        };
        try {
            // Asking again means going to the back of the queue, so it is seldom.
            while (!turn.tryAcquire(Math.min(TURN_MILLIS, Math.max(0, timeout.toMillis())), TimeUnit.MILLISECONDS)) {
                goOn.run();
            }
            try {
                FileLocks.Held lock = poll(folder, goOn);
                return () -> {
                    try {
                        lock.close();
                    } finally {
                        turn.release();
                    }
                };
            } catch (IOException | InterruptedException | RuntimeException e) {
                turn.release();
                throw e;
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Code.CANCELLED.error("Interrupted while waiting for the workspace.");
        }
    }

    private static FileLocks.Held poll(Path folder, Runnable goOn) throws IOException, InterruptedException {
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
            goOn.run();
            Thread.sleep(POLL_MILLIS);
        }
    }
}
