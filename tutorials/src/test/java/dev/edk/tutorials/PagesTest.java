package dev.edk.tutorials;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.cli.Main;
import dev.edk.cli.render.Terminal;
import dev.edk.deploy.Cancellation;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.filefilter.NameFileFilter;
import org.apache.commons.io.filefilter.SuffixFileFilter;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Holds the README, the manual and the lessons to what they show. In a copy of a page's folder, each "$" line of a console block
 * runs, and the block's other lines must be the output. A Java block must be an excerpt of code that the build compiles and runs.
 */
class PagesTest {
    private static final Path WORK = Path.of("").toAbsolutePath();
    private static final Path ROOT = WORK.resolve("../../..").normalize();
    private static final Pattern EDK_COMMAND = Pattern.compile(
            "(\\./)?edk (?<arguments>('[^']*'|\"[^\"]*\"|[^|>'\"])*?)(?<merged> 2>&1)?(?<rest>| [|>].*)");

    @TempDir
    Path folder;

    private static List<Path> files(String extension) {
        return FileUtils.listFiles(
                        ROOT.toFile(),
                        new SuffixFileFilter(extension),
                        new NameFileFilter("target", ".git", "resources").negate())
                .stream()
                .map(File::toPath)
                .sorted()
                .toList();
    }

    static Stream<Path> pages() {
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

        // Java cannot change its working directory, so the page's files come to it.
        assertThat(WORK).as("the working directory, as the pom sets it").endsWith(Path.of("target", "page"));
        FileUtils.cleanDirectory(WORK.toFile());
        Optional<String> cd =
                text.lines().filter(line -> line.startsWith("$ cd ")).findFirst();
        if (cd.isPresent()) {
            copy(ROOT.resolve(cd.get().substring("$ cd ".length())), WORK);
        } else if (name.startsWith("tutorials")) {
            copy(page.getParent(), WORK);
        } else {
            copy(ROOT.resolve("templates"), WORK.resolve("templates"));
        }
        for (String block : blocks(text, "console")) {
            List<String> printed = new ArrayList<>();
            for (String line : block.lines().toList()) {
                if (line.startsWith("$ ") && !line.equals(cd.orElse(""))) {
                    printed.addAll(run(line.substring(2)).lines().toList());
                }
            }
            assertThat(printed)
                    .as(block)
                    .isEqualTo(
                            block.lines().filter(line -> !line.startsWith("$ ")).toList());
        }
    }

    private static void copy(Path from, Path to) throws IOException {
        FileUtils.copyDirectory(
                from.toFile(), to.toFile(), file -> !file.getName().matches("target|out"));
    }

    /** Runs edk in this JVM. A shell splits its arguments, and passes its output and exit code on to the rest of the line. */
    private String run(String line) throws IOException {
        Matcher edk = EDK_COMMAND.matcher(line);
        if (!edk.matches()) {
            return shell(line);
        }
        String[] arguments =
                shell("printf '%s\\n' " + edk.group("arguments")).lines().toArray(String[]::new);
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = edk.group("merged") == null ? new ByteArrayOutputStream() : out;
        int exitCode = Main.run(
                new Terminal(
                        InputStream.nullInputStream(),
                        out,
                        new PrintWriter(err, true, UTF_8),
                        folder.resolve("home").toString(),
                        false,
                        new Cancellation()),
                arguments);
        Files.write(folder.resolve("out"), out.toByteArray());
        Files.write(folder.resolve("err"), err.toByteArray());
        return shell(
                "(cat '%1$s/out'; cat '%1$s/err' >&2; exit %2$s)%3$s".formatted(folder, exitCode, edk.group("rest")));
    }

    private String shell(String script) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script)
                .redirectError(folder.resolve("stderr").toFile());
        builder.environment().put("LC_ALL", "C.UTF-8");
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue())
                .as(Files.readString(folder.resolve("stderr")))
                .isZero();
        return output;
    }
}
