package dev.edk.internal.store;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.EdkException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;

/** Paths in a private temporary folder, for a command that holds no lock on a workspace. The folder is made on first use. */
public final class ScratchFolder implements Supplier<Path>, AutoCloseable {
    /** An interrupted command does not reach {@link #close}. */
    private final Thread onExit = new Thread(this::deleteAfterOtherHooks, "edk-scratch");

    private final Path parent;
    private volatile @Nullable Path folder;
    private int serial;

    public ScratchFolder() {
        this(Path.of(System.getProperty("java.io.tmpdir")));
    }

    public ScratchFolder(Path parent) {
        this.parent = parent;
    }

    /** A path that does not exist yet. */
    @Override
    public Path get() {
        Path made = folder;
        if (made == null) {
            try {
                made = Files.createTempDirectory(Files.createDirectories(parent), "edk-");
            } catch (IOException e) {
                throw EdkException.io("write to the temporary folder " + parent, e)
                        .map(problem -> problem.withHelp(
                                "Name another place for it, as in EDK_JAVA_OPTS=-Djava.io.tmpdir=/var/tmp."));
            }
            folder = made;
            try {
                Runtime.getRuntime().addShutdownHook(onExit);
            } catch (IllegalStateException exiting) {
                /* A service that finishes its requests in a hook still closes what they open. */
            }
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

    /** Those may still be using the folder. */
    private void deleteAfterOtherHooks() {
        try (Stream<Path> paths = Files.walk(requireNonNull(folder))) {
            paths.forEach(path -> path.toFile().deleteOnExit());
        } catch (IOException | UncheckedIOException closing) {
            /* It is being deleted already. */
        }
    }

    @Override
    public void close() {
        Optional.ofNullable(folder).map(Path::toFile).ifPresent(FileUtils::deleteQuietly);
        try {
            Runtime.getRuntime().removeShutdownHook(onExit);
        } catch (IllegalStateException exiting) {
            /* The hook finds nothing left. */
        }
    }
}
