package dev.edk.tutorials;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the README, the manual and the lessons to what they show. In a copy of a page's folder, each "$" line of a console block
 * runs, and the block's other lines must be the output. A Java block must be an excerpt of code that the build compiles and runs.
 */
class PagesTest {
    private static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    @TempDir
    Path folder;

    private static List<Path> files(String extension) throws IOException {
        try (Stream<Path> all = Files.walk(ROOT)) {
            return all.filter(file -> file.toString().endsWith(extension)
                            && !ROOT.relativize(file).toString().matches("(.*/)?(target|\\.git|resources)/.*"))
                    .sorted()
                    .toList();
        }
    }

    static Stream<Path> pages() throws IOException {
        return files(".md").stream().map(ROOT::relativize);
    }

    private static List<String> blocks(String page, String language) {
        return Pattern.compile("(?ms)^```" + language + "\n(.*?)^```$")
                .matcher(page)
                .results()
                .map(found -> found.group(1))
                .toList();
    }

    private static String squeezed(String code) {
        return code.replaceAll("\\s+", "");
    }

    @ParameterizedTest
    @MethodSource("pages")
    void showsWhatIsTrue(Path name) throws IOException {
        Path page = ROOT.resolve(name);
        String text = Files.readString(page);
        StringBuilder code = new StringBuilder();
        for (Path source : blocks(text, "java").isEmpty() ? List.<Path>of() : files(".java")) {
            code.append(squeezed(Files.readString(source)));
        }
        blocks(text, "java")
                .forEach(block -> assertThat(code.indexOf(squeezed(block)))
                        .as("the place in the sources of:\n" + block)
                        .isNotNegative());
        Pattern.compile("]\\(([^)#:]+)(#[^)]*)?\\)")
                .matcher(text.replaceAll("(?s)```.*?```|`[^`]*`", ""))
                .results()
                .forEach(link -> assertThat(page.resolveSibling(link.group(1))).exists());
        if (blocks(text, "console").isEmpty()) {
            return;
        }

        boolean lesson = name.startsWith("tutorials");
        Path work = Files.createDirectories(folder.resolve("work"));
        FileUtils.copyDirectory(
                (lesson ? page.getParent() : ROOT.resolve("templates")).toFile(),
                (lesson ? work : work.resolve("templates")).toFile(),
                file -> !file.getName().matches("target|out"));
        Path edk = Files.writeString(
                Files.createDirectories(folder.resolve("bin")).resolve("edk"),
                "#!/bin/sh\nexec \"$JAVA\" -XX:TieredStopAtLevel=1 -XX:+UseSerialGC dev.edk.cli.Main \"$@\"\n");
        assertThat(edk.toFile().setExecutable(true)).isTrue();
        if (!lesson) {
            Files.createSymbolicLink(work.resolve("edk"), edk);
        }
        for (String block : blocks(text, "console")) {
            Map<Boolean, List<String>> lines =
                    block.lines().collect(Collectors.partitioningBy(line -> line.startsWith("$ ")));
            assertThat(run(
                            work,
                            lines.get(true).stream()
                                    .map(line -> line.substring(2))
                                    .collect(Collectors.joining("\n"))))
                    .as(block)
                    .isEqualTo(lines.get(false));
        }
    }

    private List<String> run(Path work, String script) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script)
                .directory(work.toFile())
                .redirectError(folder.resolve("stderr").toFile());
        builder.environment()
                .putAll(Map.of(
                        "EDK_HOME",
                        folder.resolve("home").toString(),
                        "PATH",
                        folder.resolve("bin") + File.pathSeparator + System.getenv("PATH"),
                        "LC_ALL",
                        "C.UTF-8",
                        "JAVA",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "CLASSPATH",
                        System.getProperty("java.class.path")));
        Process process = builder.start();
        List<String> output = new String(process.getInputStream().readAllBytes(), UTF_8)
                .lines()
                .toList();
        assertThat(process.onExit().join().exitValue())
                .as(Files.readString(folder.resolve("stderr")))
                .isZero();
        return output;
    }
}
