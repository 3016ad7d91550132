package dev.edk.internal.workspace;

import dev.edk.internal.workspace.log.CommitLog;
import dev.edk.internal.workspace.log.Manifests;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names that EDK makes in a workspace. Nothing else there is ever deleted. */
final class OwnFiles {
    static final String UUID = "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}";

    static final Pattern MANIFEST = Pattern.compile(UUID + "\\.json");

    private static final Pattern TOP =
            Pattern.compile("lock|pins|unswept|engine\\.log|(staging|reached|lost)\\.txt|(manifest|"
                    + String.join("|", OldFormat.NOTES) + ")\\.json");
    private static final Map<String, Pattern> WITHIN = Map.of(
            "data",
            Pattern.compile(UUID + "\\.(parquet|json|figures)"),
            CommitLog.FOLDER,
            CommitLog.ENTRY,
            Manifests.FOLDER,
            MANIFEST,
            OldFormat.FOLDER,
            CommitLog.ENTRY,
            Spills.FOLDER,
            Spills.NAME,
            "scratch",
            Pattern.compile("[0-9]+(\\.jsonl)?|edk-[0-9]+\\.lines"));

    private OwnFiles() {}

    /** Whether an entry of one of a workspace's folders is EDK's. */
    static boolean isOwn(Path entry) {
        Pattern names = WITHIN.get(
                String.valueOf(Objects.requireNonNull(entry.getParent()).getFileName()));
        return names != null && names.matcher(entry.getFileName().toString()).matches();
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
                    return WITHIN.containsKey(name) && Files.isDirectory(entry)
                            ? entries(entry).filter(each -> !isOwn(each))
                            : Stream.of(entry).filter(each -> !TOP.matcher(name).matches() || Files.isDirectory(each));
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
