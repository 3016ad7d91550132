package dev.edk.internal.workspace.disk;

import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The operating system's locks on ranges of a file. The system drops all of a process's locks on a file when any
 * channel to that file closes. A channel therefore stays open while the JVM has any lock on its file, even one
 * taken by a copy of this class in another class loader.
 */
final class FileLocks {
    /** The monitor of all copies of this class: a string literal is one object for all class loaders. */
    private static final Object JVM = "dev.edk.workspace.FileLocks";

    private static final Map<Object, FileLocks> OPEN = new HashMap<>();

    private final Object fileKey;
    private final FileChannel channel;
    private int held;
    private boolean lingering;

    /** A lock that is held. Closing it again does nothing. */
    interface Held extends AutoCloseable {
        @Override
        void close() throws IOException;
    }

    private FileLocks(Object fileKey, FileChannel channel) {
        this.fileKey = fileKey;
        this.channel = channel;
    }

    /** Empty if another process has a conflicting lock, or this one has any lock within the range. The file is made if need be. */
    static Optional<Held> tryShared(Path file, long position, long size) throws IOException {
        return attempt(file, channel -> channel.tryLock(position, size, true));
    }

    /** As {@link #tryShared}, for a lock that no other process shares. */
    static Optional<Held> tryExclusive(Path file, long position, long size) throws IOException {
        return attempt(file, channel -> {
            if (!Files.isWritable(file)) {
                throw new AccessDeniedException(file.toString());
            }
            return channel.tryLock(position, size, false);
        });
    }

    private interface Attempt {
        @Nullable
        FileLock on(FileChannel channel) throws IOException;
    }

    private static Optional<Held> attempt(Path file, Attempt attempt) throws IOException {
        synchronized (JVM) {
            FileLocks locks = of(file);
            try {
                FileLock lock = attempt.on(locks.channel);
                if (lock == null) {
                    return Optional.empty();
                }
                locks.held++;
                return Optional.of(() -> locks.release(lock));
            } catch (OverlappingFileLockException e) {
                return Optional.empty();
            } finally {
                locks.closeIfIdle();
            }
        }
    }

    private static FileLocks of(Path file) throws IOException {
        try {
            if (!Files.exists(file)) {
                Files.createFile(file);
            }
        } catch (FileAlreadyExistsException e) {
            /* Another process made it first. */
        }
        // The path alone would take a workspace that was deleted and made anew for the old one.
        Object key = Objects.requireNonNullElse(
                Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file.toRealPath());
        FileLocks locks = OPEN.get(key);
        if (locks == null) {
            locks = new FileLocks(
                    key, Files.isWritable(file) ? FileChannel.open(file, READ, WRITE) : FileChannel.open(file));
            OPEN.put(key, locks);
        }
        return locks;
    }

    private void release(FileLock lock) throws IOException {
        synchronized (JVM) {
            if (lock.isValid()) {
                held--;
                lock.release();
                closeIfIdle();
            }
        }
    }

    private void closeIfIdle() throws IOException {
        if (held > 0 || !channel.isOpen()) {
            return;
        }
        try {
            // Java refuses this while any of its channels has a lock on the file. Closing releases it.
            channel.tryLock(0, Long.MAX_VALUE, true);
        } catch (OverlappingFileLockException anotherCopy) {
            linger();
            return;
        }
        OPEN.remove(fileKey);
        channel.close();
    }

    /** The pending task also keeps the channel from being collected, and so closed, with its class loader. */
    private void linger() {
        if (!lingering) {
            lingering = true;
            CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS).execute(() -> {
                synchronized (JVM) {
                    lingering = false;
                    try {
                        closeIfIdle();
                    } catch (IOException e) {
                        /* The next use of the file tries again. */
                    }
                }
            });
        }
    }
}
