package dev.edk.internal.workspace;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/** Readers' locks. Each commit has a range of one file, and each reader a byte of its own there, since a JVM cannot lock one twice. */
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

    /** Keeps readers from a commit. Empty if one has it. */
    static Optional<FileLocks.Held> exclude(Path folder, long commit) throws IOException {
        return FileLocks.tryExclusive(folder.resolve(FILE), commit * RANGE, RANGE);
    }
}
