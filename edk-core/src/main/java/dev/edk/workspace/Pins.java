package dev.edk.workspace;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.EdkException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Readers' shared locks, one byte of one file for each commit. The system drops all of a process's locks on a file when any
 * channel to it closes, so a process keeps one channel and counts its pins.
 */
final class Pins {
    private static final Map<Path, Pins> OPEN = new HashMap<>();

    private final Path file;
    private final FileChannel channel;
    private final Map<Long, FileLock> locks = new HashMap<>();
    private final List<Long> held = new ArrayList<>();

    /** Deletes something. */
    interface Removal {
        void run() throws IOException;
    }

    private Pins(Path file) throws IOException {
        this.file = file;
        channel = Files.isWritable(file.getParent())
                ? FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.READ, StandardOpenOption.WRITE)
                : FileChannel.open(file);
    }

    private static Pins of(Path folder) throws IOException {
        Path file = folder.toRealPath().resolve("pins");
        Pins pins = OPEN.get(file);
        if (pins == null) {
            pins = new Pins(file);
            OPEN.put(file, pins);
        }
        return pins;
    }

    /** Gives what releases the pin, or nothing if the commit is being swept at this moment. */
    static synchronized Optional<Runnable> pin(Path folder, long commit) throws IOException {
        Pins pins = of(folder);
        try {
            FileLock lock =
                    pins.locks.containsKey(commit) ? pins.locks.get(commit) : pins.channel.tryLock(commit, 1, true);
            if (lock == null) {
                return Optional.empty();
            }
            pins.locks.put(commit, lock);
            pins.held.add(commit);
            return Optional.of(() -> release(pins, commit));
        } finally {
            pins.closeIfIdle();
        }
    }

    private static synchronized void release(Pins pins, Long commit) {
        try {
            if (pins.held.remove(commit) && !pins.held.contains(commit)) {
                requireNonNull(pins.locks.remove(commit)).release();
            }
            pins.closeIfIdle();
        } catch (IOException e) {
            throw EdkException.io("release " + pins.file, e);
        }
    }

    /** Runs a removal while no reader holds the commit, or not at all. */
    static synchronized void unlessPinned(Path folder, long commit, Removal removal) throws IOException {
        Pins pins = of(folder);
        try (FileLock lock = pins.held.contains(commit) ? null : pins.channel.tryLock(commit, 1, false)) {
            if (lock != null) {
                removal.run();
            }
        } finally {
            pins.closeIfIdle();
        }
    }

    private void closeIfIdle() throws IOException {
        if (held.isEmpty()) {
            OPEN.remove(file);
            channel.close();
        }
    }
}
