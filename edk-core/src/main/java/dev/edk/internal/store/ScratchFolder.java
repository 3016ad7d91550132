package dev.edk.internal.store;

import dev.edk.diagnostic.EdkException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Paths in a private temporary folder, for a command that holds no lock on a workspace. The folder is made on first use. */
public final class ScratchFolder implements Supplier<Path>, AutoCloseable {
    /** An interrupted command does not reach {@link #close}. */
    private final Thread onExit = new Thread(this::delete, "edk-scratch");

    private volatile @Nullable Path folder;
    private int serial;

    /** A path that does not exist yet. */
    @Override
    public Path get() {
        Path made = folder;
        if (made == null) {
            try {
                made = Files.createTempDirectory("edk-");
            } catch (IOException e) {
                throw EdkException.io("make a temporary folder", e)
                        .map(problem -> problem.withHelp(
                                "Name another place for it, as in EDK_JAVA_OPTS=-Djava.io.tmpdir=/var/tmp."));
            }
            folder = made;
            Runtime.getRuntime().addShutdownHook(onExit);
        }
        return made.resolve(Integer.toString(++serial));
    }

    Path fileOf(byte[] content) {
        Path file = get();
        try {
            return Files.write(file, content);
        } catch (IOException e) {
            throw EdkException.io("write " + file, e);
        }
    }

    private void delete() {
        Optional.ofNullable(folder).map(Path::toFile).ifPresent(FileUtils::deleteQuietly);
    }

    @Override
    public void close() {
        delete();
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException exiting) {
            /* The hook finds nothing left. */
        }
    }
}
