package dev.edk.internal.export;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.folder.Listing;
import java.io.IOException;
import java.nio.file.CopyOption;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.apache.commons.io.FileUtils;

/** A file's next content, which takes its place in one step. A link to the file stays a link, and its permissions stay too. */
public final class Draft implements AutoCloseable {
    private final Path target;
    private final Path path;

    private Draft(Path target, String name) {
        this.target = target;
        this.path = target.resolveSibling("." + name + ".edk-draft");
    }

    public static Draft of(Path file) {
        return new Draft(Listing.real(file), UUID.randomUUID().toString());
    }

    /** Under a fixed name, so that the next run replaces what a killed one left. */
    public static Draft resumed(Path file) {
        Path target = Listing.real(file);
        return new Draft(target, String.valueOf(target.getFileName()));
    }

    /** Refuses a path that is a folder, and an existing file unless the options allow replacing it. */
    public static void refuseExisting(Path file, CopyOption... options) {
        if (Files.isDirectory(file)) {
            throw Code.FILE_EXISTS.error(file + " is a folder.", "Give the path of a file.");
        }
        if (!List.of(options).contains(StandardCopyOption.REPLACE_EXISTING)
                && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw Code.FILE_EXISTS.error(
                    file + " exists.", "Choose another path, or pass --overwrite to replace the file.");
        }
    }

    public Path path() {
        return path;
    }

    /** Creates the folder, deletes any earlier draft, and gives the path to write the content to. */
    public Path open() throws IOException {
        if (Files.exists(target) && !Files.isRegularFile(target)) {
            throw new IOException("it is not a regular file");
        }
        Files.createDirectories(Objects.requireNonNull(path.getParent()));
        Files.deleteIfExists(path);
        return path;
    }

    public void publish() {
        try {
            PosixFileAttributeView old = Files.getFileAttributeView(target, PosixFileAttributeView.class);
            if (old != null && Files.isRegularFile(target)) {
                var permissions = old.readAttributes().permissions();
                if (!permissions.equals(Files.getPosixFilePermissions(path))) {
                    Files.setPosixFilePermissions(path, permissions);
                }
            }
            Files.move(path, target, StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw EdkException.io("write " + target, e);
        }
    }

    @Override
    public void close() {
        FileUtils.deleteQuietly(path.toFile());
    }
}
