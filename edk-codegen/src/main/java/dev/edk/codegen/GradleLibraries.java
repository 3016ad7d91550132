package dev.edk.codegen;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.disk.Disk;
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
    private static final Pattern APPLY = Pattern.compile(
            "apply\\s*\\(?\\s*from\\s*[:=]\\s*(?:[\\w.]*file\\()?(?:[\"'](?:\\$\\{?(?:root|project)Dir}?/)?([\\w ./-]+)[\"'])?");
    private static final Pattern VERSION = Pattern.compile("(?m)^Gradle ((\\d+)\\.(\\d+)\\S*)");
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

    /** The scripts, properties, version catalogs and lock files that say what a project depends on, and the scripts that those apply. */
    static List<Path> scripts(Path project) {
        List<Path> scripts = new ArrayList<>(folders(project).stream()
                .flatMap(folder -> Stream.of(folder, folder.resolve("gradle")))
                .flatMap(
                        folder -> Stream.ofNullable(folder.toFile().listFiles()).flatMap(Arrays::stream))
                .filter(file -> file.getName().matches(".+\\.(gradle|gradle\\.kts|toml|lockfile)|gradle\\.properties")
                        && file.isFile())
                .map(File::toPath)
                .sorted()
                .toList());
        for (int i = 0; i < scripts.size(); i++) {
            applied(scripts.get(i), project)
                    .flatMap(List::stream)
                    .filter(script -> !scripts.contains(script))
                    .forEachOrdered(scripts::add);
        }
        return scripts;
    }

    /** For each "apply from" of a script, the files that it may mean. There are none where its path is computed, or is a URL. */
    private static Stream<List<Path>> applied(Path script, Path project) {
        try {
            return APPLY.matcher(Files.readString(script, ISO_8859_1))
                    .results()
                    .map(found -> found.group(1) == null
                            ? List.of()
                            : folders(project).stream()
                                    .map(folder ->
                                            folder.resolve(found.group(1)).normalize())
                                    .filter(Files::isRegularFile)
                                    .toList());
        } catch (IOException e) {
            throw EdkException.io("read " + script, e);
        }
    }

    List<Path> of(Path project) {
        try {
            List<String> key = new ArrayList<>(List.of(project.toString()));
            List<Path> scripts = scripts(project);
            for (Path script : scripts) {
                key.add(script + " " + Sha256.of(script));
            }
            Path list = Files.createDirectories(cache).resolve(Sha256.of(key) + ".classpath");
            if (!Files.exists(list)
                    || scripts.stream()
                            .flatMap(script -> applied(script, project))
                            .anyMatch(List::isEmpty)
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
            String said = output(gradle);
            if (gradle.onExit().join().exitValue() != 0) {
                refuseOld(project);
                throw refusal(project, said);
            }
            Disk.REAL.rename(work.resolve("answer"), list);
        } finally {
            Disk.REAL.delete(work);
        }
    }

    private static String output(Process gradle) throws IOException {
        gradle.getOutputStream().close();
        return new String(gradle.getInputStream().readAllBytes(), UTF_8);
    }

    /** Gradle 7.3 is the first to run on Java 17. */
    private static void refuseOld(Path project) throws IOException {
        Matcher version = VERSION.matcher(output(start(project, List.of("--version"))));
        if (version.find() && 100 * Integer.parseInt(version.group(2)) + Integer.parseInt(version.group(3)) < 703) {
            throw Code.ENGINE_FAILURE
                    .because("A Gradle project needs Gradle 7.3 or later, but this is Gradle " + version.group(1) + ".")
                    .withHelp("Put a later gradle first on the PATH, or give the project the wrapper gradlew of one.")
                    .at(wholeBuildFile(project))
                    .error();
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
        Location at = place.find() && !place.group(1).endsWith("libraries.gradle")
                ? new Location(project.relativize(Path.of(place.group(1))).toString(), Long.parseLong(place.group(2)))
                : wholeBuildFile(project);
        return Code.COMPILE_ERROR
                .because("Gradle cannot resolve the project's dependencies:\n"
                        + (cause.find() ? cause.group(1) : said)
                                .lines()
                                .filter(line ->
                                        !line.isBlank() && !line.startsWith("\tat ") && !line.contains("edkLibraries"))
                                .limit(20)
                                .collect(Collectors.joining("\n")))
                .withHelp("Run `gradle classes` there to see more.")
                .at(at)
                .error();
    }
}
