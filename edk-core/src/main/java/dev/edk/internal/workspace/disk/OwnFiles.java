package dev.edk.internal.workspace.disk;

import dev.edk.internal.workspace.OwnNames;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** Tells the files that have {@link OwnNames} from all others in a workspace's folder. */
final class OwnFiles {
    private OwnFiles() {}

    /** Whether an entry of one of a workspace's folders is EDK's. */
    static boolean isOwn(Path entry) {
        return OwnNames.has(Objects.requireNonNull(entry.getParent()).getFileName() + "/" + entry.getFileName());
    }

    /** Deletes what EDK made in one of a workspace's folders, and then the folder if it is empty. */
    static void delete(Path folder, Disk disk) throws IOException {
        for (Path entry : entries(folder).filter(OwnFiles::isOwn).toList()) {
            disk.delete(entry);
        }
        if (Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                && entries(folder).findAny().isEmpty()) {
            Files.delete(folder);
        }
    }

    /** What else the folder holds, by relative path. */
    static List<String> others(Path folder) {
        return entries(folder)
                .flatMap(entry -> {
                    String name = entry.getFileName().toString();
                    return OwnNames.isFolder(name) && Files.isDirectory(entry)
                            ? entries(entry).filter(each -> !isOwn(each))
                            : Stream.of(entry).filter(each -> !OwnNames.has(name) || Files.isDirectory(each));
                })
                .map(entry -> folder.relativize(entry).toString())
                .toList();
    }

    /** None for a folder that is not there, or that a writer sweeps at this moment. */
    static Stream<Path> entries(Path folder) {
        return Stream.ofNullable(folder.toFile().listFiles())
                .flatMap(Stream::of)
                .map(File::toPath)
                .sorted();
    }
}
