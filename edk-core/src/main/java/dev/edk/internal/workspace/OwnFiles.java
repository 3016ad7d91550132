package dev.edk.internal.workspace;

import java.io.File;
import java.nio.file.Files;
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

    private static final Pattern TOP = Pattern.compile(
            "lock|pins|engine\\.log|staging\\.txt|(manifest|published|failure|failed-rows|file-hashes|unique-keys)\\.json");
    private static final Map<String, Pattern> WITHIN = Map.of(
            "data", Pattern.compile(UUID + "\\.(parquet|json|figures)"),
            "commits", Pattern.compile("[1-9][0-9]{0,10}\\.json"),
            "scratch", Pattern.compile("[0-9]+(\\.jsonl)?|edk-[0-9]+\\.lines"));

    private OwnFiles() {}

    /** Whether an entry of a workspace's data, commits or scratch folder is EDK's. */
    static boolean isOwn(Path entry) {
        Pattern names = WITHIN.get(
                String.valueOf(Objects.requireNonNull(entry.getParent()).getFileName()));
        return names != null && names.matcher(entry.getFileName().toString()).matches();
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
