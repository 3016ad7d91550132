package dev.edk.internal.workspace.disk;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Comparator;
import java.util.stream.Stream;

/** Every step by which a workspace changes, so that a test can fail each one. */
public interface Disk {
    Disk REAL = new Disk() {};

    /** For a workspace that need not outlast its program. */
    Disk TEMPORARY = new Disk() {
        @Override
        public void sync(Path path) {}
    };

    default void write(Path file, byte[] content) throws IOException {
        Files.write(file, content);
    }

    /** Waits until a file's content, or a folder's list of names, would survive a power cut. */
    default void sync(Path path) throws IOException {
        boolean folder = Files.isDirectory(path);
        // Windows can neither open nor sync a folder.
        if (folder && File.separatorChar == '\\') {
            return;
        }
        try (FileChannel channel =
                FileChannel.open(path, folder ? StandardOpenOption.READ : StandardOpenOption.WRITE)) {
            channel.force(true);
        }
    }

    /** Replaces the target in one step. */
    default void rename(Path from, Path to) throws IOException {
        Files.move(from, to, StandardCopyOption.ATOMIC_MOVE);
    }

    /**
     * Gives a file a name that nothing has yet, in one step. It may keep its old name too.
     *
     * @throws FileAlreadyExistsException if the name is taken
     */
    default void create(Path from, Path to) throws IOException {
        try {
            Files.createLink(to, from);
        } catch (FileAlreadyExistsException taken) {
            throw taken;
        } catch (UnsupportedOperationException | FileSystemException noLinks) {
            // This looks and then renames. The writer's lock keeps others out between the two.
            Files.move(from, to);
        }
    }

    /** Deletes a file or a whole folder, if it is there, without following links. */
    default void delete(Path path) throws IOException {
        if (Files.exists(path, LinkOption.NOFOLLOW_LINKS)) {
            try (Stream<Path> all = Files.walk(path)) {
                for (Path each : all.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(each);
                }
            } catch (UncheckedIOException e) {
                throw e.getCause();
            }
        }
    }
}
