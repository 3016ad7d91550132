package dev.edk.internal.deploy.observe;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** A file of a source, and the hash of its content. {@code origin} is its path within the source's folder, or empty for a source of one file. */
public record InputFile(Path path, String shown, String origin, String content) {
    /** The inputs of a source's identity. */
    public static Map<String, String> contents(List<InputFile> files) {
        return files.stream().collect(Collectors.toMap(InputFile::shown, InputFile::content));
    }
}
