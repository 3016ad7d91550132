package dev.edk.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.graph.Provenance;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Asks git which revision a project's code is at. */
final class GitRevision {
    private static final Pattern HEAD = Pattern.compile("(?m)^# branch\\.oid ([0-9a-f]+)$");

    /** Data and the files of sinks change all the time, and are no change of the code. */
    private static final List<String> CODE = List.of("*.java", "*.properties", "*pom.xml", "*.gradle", "*.gradle.kts");

    private GitRevision() {}

    /** Empty outside a repository, before its first commit, and where git is not installed. */
    static Optional<String> of(Path folder) {
        if (Stream.iterate(folder, Objects::nonNull, Path::getParent)
                .noneMatch(each -> Files.exists(each.resolve(".git")))) {
            return Optional.empty();
        }
        List<String> command = new ArrayList<>(List.of(
                "git",
                "--no-optional-locks",
                "-c",
                "core.fsmonitor=false",
                "status",
                "--porcelain=v2",
                "--branch",
                "--untracked-files=all",
                "--"));
        command.addAll(CODE);
        try (InputStream out = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectError(ProcessBuilder.Redirect.DISCARD)
                .start()
                .getInputStream()) {
            String status = new String(out.readAllBytes(), UTF_8);
            boolean dirty = status.lines().anyMatch(line -> !line.startsWith("#"));
            return HEAD.matcher(status)
                    .results()
                    .findFirst()
                    .map(found -> found.group(1) + (dirty ? Provenance.DIRTY : ""));
        } catch (IOException noGit) {
            return Optional.empty();
        }
    }
}
