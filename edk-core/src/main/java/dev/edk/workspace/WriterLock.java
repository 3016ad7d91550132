package dev.edk.workspace;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Text;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** The one writer's lock. The system releases it when the process dies, so there is never a stale one. */
final class WriterLock implements AutoCloseable {
    /** A second channel in this process must not even be opened: closing it would drop the first one's lock. */
    private static final Set<Path> HELD = ConcurrentHashMap.newKeySet();

    private static final long POLL_MILLIS = 50;

    private final Path file;
    private final FileChannel channel;

    private WriterLock(Path file, FileChannel channel) {
        this.file = file;
        this.channel = channel;
    }

    static WriterLock acquire(Path folder, Duration timeout, Runnable whileWaiting) throws IOException {
        long start = System.nanoTime();
        while (true) {
            Optional<WriterLock> lock =
                    attempt(Files.createDirectories(folder).toRealPath().resolve("lock"));
            if (lock.isPresent()) {
                return lock.get();
            }
            if (Duration.ofNanos(System.nanoTime() - start).compareTo(timeout) >= 0) {
                throw Code.WORKSPACE_BUSY
                        .because("Workspace " + Text.quote(String.valueOf(folder.getFileName()))
                                + " is busy: another command is writing to it.")
                        .error();
            }
            whileWaiting.run();
            try {
                Thread.sleep(POLL_MILLIS);
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
                throw Code.CANCELLED
                        .because("Interrupted while waiting for the workspace.")
                        .error();
            }
        }
    }

    private static Optional<WriterLock> attempt(Path file) throws IOException {
        if (!HELD.add(file)) {
            return Optional.empty();
        }
        FileChannel channel = null;
        boolean locked = false;
        try {
            channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            // The file is gone if the workspace was deleted a moment ago.
            locked = channel.tryLock() != null && Files.exists(file);
            return locked ? Optional.of(new WriterLock(file, channel)) : Optional.empty();
        } finally {
            if (!locked) {
                if (channel != null) {
                    channel.close();
                }
                HELD.remove(file);
            }
        }
    }

    @Override
    public void close() throws IOException {
        try {
            channel.close();
        } finally {
            HELD.remove(file);
        }
    }
}
