package dev.edk.internal.workspace.disk;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * The locks by which readers keep a commit from being swept. Each commit has a byte range of one file. Each
 * reader locks a random byte of that range, since one JVM cannot lock the same byte twice.
 */
final class Pins {
    static final String FILE = "pins";

    private static final long RANGE = 1 << 24;

    private Pins() {}

    /** Empty if the commit is being swept at this moment, or another reader has the same byte. */
    static Optional<FileLocks.Held> pin(Path folder, long commit) throws IOException {
        return FileLocks.tryShared(
                folder.resolve(FILE),
                commit * RANGE + ThreadLocalRandom.current().nextLong(RANGE),
                1);
    }

    /** Locks readers out of some commits. Empty if a reader has pinned one of them. */
    static Optional<FileLocks.Held> exclude(Path folder, long first, long last) throws IOException {
        return FileLocks.tryExclusive(folder.resolve(FILE), first * RANGE, (last - first + 1) * RANGE);
    }

    /** The lock of one of the {@link Spills}, which lies beyond those of all commits. Empty if it is held. */
    static Optional<FileLocks.Held> holdSpill(Path folder, long number) throws IOException {
        return FileLocks.tryExclusive(folder.resolve(FILE), (1L << 62) + number, 1);
    }
}
