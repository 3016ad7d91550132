package dev.edk.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Disk;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The libraries of a Gradle project. Gradle is asked once for each content of the build's scripts, or each time if its answer can
 * change without them: with another project, a local file, a snapshot or a range of versions.
 */
record GradleLibraries(Path cache) {
    private static final boolean WINDOWS = File.separatorChar == '\\';
    private static final Pattern CAUSE = Pattern.compile("(?s)\\* What went wrong:\\R(.*?)\\R\\R\\* Try:");
    private static final Pattern PLACE = Pattern.compile("\\* Where:\\R[^'\\n]*'(.*)' line: (\\d+)");

    static Optional<Path> buildFile(Path project) {
        return script(project, "build");
    }

    private static Optional<Path> script(Path folder, String name) {
        return Stream.of(".gradle", ".gradle.kts")
                .map(suffix -> folder.resolve(name + suffix))
                .filter(Files::isRegularFile)
                .findFirst();
    }

    /** The project's folder, and those above it up to the root of its build. */
    private static List<Path> folders(Path project) {
        List<Path> folders = new ArrayList<>();
        for (Path folder = project; folder != null; folder = folder.getParent()) {
            folders.add(folder);
            if (script(folder, "settings").isPresent()) {
                return folders;
            }
        }
        return List.of(project);
    }

    /** The scripts, properties, version catalogs and lock files that say what a project depends on. */
    static List<Path> scripts(Path project) {
        return folders(project).stream()
                .flatMap(folder -> Stream.of(folder, folder.resolve("gradle")))
                .flatMap(
                        folder -> Stream.ofNullable(folder.toFile().listFiles()).flatMap(Arrays::stream))
                .filter(file -> file.getName().matches(".+\\.(gradle|gradle\\.kts|toml|lockfile)|gradle\\.properties")
                        && file.isFile())
                .map(File::toPath)
                .sorted()
                .toList();
    }

    List<Path> of(Path project) {
        try {
            List<String> key = new ArrayList<>(List.of(project.toString()));
            for (Path script : scripts(project)) {
                key.add(script + " " + Sha256.of(script));
            }
            Path list = Files.createDirectories(cache).resolve(Sha256.of(key) + ".classpath");
            if (!Files.exists(list)
                    || !Files.readString(list).startsWith("fixed")
                    || !read(list).stream().allMatch(Files::exists)) {
                ask(project, list);
            }
            return read(list).stream().filter(Files::exists).toList();
        } catch (IOException e) {
            throw EdkException.io("find the libraries of " + project + " with Gradle", e);
        }
    }

    private static List<Path> read(Path list) throws IOException {
        return Files.readAllLines(list).stream().skip(1).map(Path::of).toList();
    }

    private void ask(Path project, Path list) throws IOException {
        Path work = Files.createTempDirectory(cache, "compiling-").toAbsolutePath();
        try (InputStream task = requireNonNull(GradleLibraries.class.getResourceAsStream("libraries.gradle"))) {
            Files.copy(task, work.resolve("libraries.gradle"));
            Process gradle = start(
                    project,
                    List.of(
                            "--no-daemon",
                            "--no-configuration-cache",
                            "--quiet",
                            "--console=plain",
                            "--init-script",
                            work.resolve("libraries.gradle").toString(),
                            "-PedkAnswer=" + work.resolve("answer"),
                            "edkLibraries"));
            gradle.getOutputStream().close();
            String said = new String(gradle.getInputStream().readAllBytes(), UTF_8);
            if (gradle.onExit().join().exitValue() != 0) {
                throw refusal(project, said);
            }
            Disk.REAL.rename(work.resolve("answer"), list);
        } finally {
            Disk.REAL.delete(work);
        }
    }

    /** The build's wrapper runs through the shell, since a download may have lost its right to be executed. */
    private static Process start(Path project, List<String> arguments) {
        List<String> command = new ArrayList<>(folders(project).stream()
                .map(folder -> folder.resolve(WINDOWS ? "gradlew.bat" : "gradlew"))
                .filter(Files::isRegularFile)
                .findFirst()
                .map(wrapper -> WINDOWS ? List.of(wrapper.toString()) : List.of("sh", wrapper.toString()))
                .orElse(List.of(WINDOWS ? "gradle.bat" : "gradle")));
        command.addAll(arguments);
        try {
            return new ProcessBuilder(command)
                    .directory(project.toFile())
                    .redirectErrorStream(true)
                    .start();
        } catch (IOException e) {
            throw Code.ENGINE_FAILURE
                    .because("This is a Gradle project, and Gradle cannot be run to find its libraries: "
                            + e.getMessage())
                    .withHelp("Put gradle on the PATH, or its wrapper gradlew in the project.")
                    .at(wholeBuildFile(project))
                    .error();
        }
    }

    private static Location wholeBuildFile(Path project) {
        return new Location(project.relativize(buildFile(project).orElseThrow()).toString(), 0);
    }

    private static EdkException refusal(Path project, String said) {
        Matcher cause = CAUSE.matcher(said);
        Matcher place = PLACE.matcher(said);
        return Code.COMPILE_ERROR
                .because("Gradle cannot resolve the project's dependencies:\n"
                        + (cause.find() ? cause.group(1) : said)
                                .lines()
                                .filter(line ->
                                        !line.isBlank() && !line.startsWith("\tat ") && !line.contains("edkLibraries"))
                                .limit(20)
                                .collect(Collectors.joining("\n")))
                .withHelp("Run `gradle classes` there to see more.")
                .at(
                        place.find() && !place.group(1).endsWith("libraries.gradle")
                                ? new Location(
                                        project.relativize(Path.of(place.group(1)))
                                                .toString(),
                                        Long.parseLong(place.group(2)))
                                : wholeBuildFile(project))
                .error();
    }
}
