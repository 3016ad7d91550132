package dev.edk.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Takes the built archive through a new user's first steps, in a temporary folder. */
class ArchiveIT {
    @TempDir
    Path folder;

    private String run(String script) throws IOException {
        ProcessBuilder builder = new ProcessBuilder("bash", "-ec", script)
                .directory(folder.toFile())
                .redirectError(folder.resolve("stderr").toFile());
        builder.environment()
                .putAll(Map.of(
                        "EDK_HOME",
                        folder.resolve("home").toString(),
                        "PATH",
                        folder.resolve("bin") + File.pathSeparator + System.getenv("PATH"),
                        "ARCHIVE",
                        System.getProperty("archive"),
                        "LC_ALL",
                        "C"));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue())
                .as(output + Files.readString(folder.resolve("stderr")))
                .isZero();
        return output;
    }

    /** Newer JDKs find more to say about the class archive, so it tries each one that is installed beside this one. */
    @Test
    void startsQuietlyOnEveryJdk() throws IOException {
        String output = run("""
                tar xzf "$ARCHIVE"
                for jdk in "%s"/../*; do
                  if [ ! -L "$jdk" ] && "$jdk/bin/javac" --release 17 --version > /dev/null 2>&1; then
                    JAVA_HOME=$jdk ./*/bin/edk --version 2>&1
                  fi
                done
                """.formatted(System.getProperty("java.home")));
        assertThat(output.lines()).isNotEmpty().allMatch(line -> line.matches("edk \\S+"));
    }

    @Test
    void fromTheArchiveToATestedProject() throws IOException {
        run(
                "mkdir 'with space' bin; tar xzf \"$ARCHIVE\" -C 'with space'; ln -s ../with\\ space/\"$(ls 'with space')\"/bin/edk bin/edk; edk init my-shop");
        assertThat(
                        run(
                                "cd my-shop; edk template deploy -ycw shop > /dev/null; edk stream get 'Pipeline.By Region' -w shop --format csv"))
                // North is 4 * 3.50 + 4.25 + 2 * 3.60, and south 2 * 4.25 + 10 * 3.50.
                .isEqualTo("region,orders,revenue,favourite\nnorth,3,25.45,tea\nsouth,2,43.50,jam\n");

        assertThat(
                        run("cd my-shop/.edk/repository/dev/edk; for jar in */*/*-sources.jar */*/*-javadoc.jar; do \"%s/bin/jar\" tf $jar; done"
                                        .formatted(System.getProperty("java.home")))
                                .lines())
                .contains(
                        "dev/edk/dsl/Row.java",
                        "dev/edk/dsl/Row.html",
                        "dev/edk/testkit/Results.java",
                        "dev/edk/testkit/Results.html")
                .noneMatch(entry -> entry.matches("dev/edk/internal/.*html"));

        // A generated record, and a library that only the project's pom names.
        Files.writeString(folder.resolve("my-shop/data/towns.csv"), "Post Code;Town\n01067;Köln\n");
        Path pom = folder.resolve("my-shop/pom.xml");
        Files.writeString(
                pom,
                Files.readString(pom)
                        .replace(
                                "<dependencies>",
                                "<dependencies><dependency><groupId>org.assertj</groupId><artifactId>assertj-core</artifactId><version>3.27.7</version></dependency>"));
        Path template = folder.resolve("my-shop/src/main/java/myshop/Sales.java");
        Files.writeString(
                template,
                Files.readString(template)
                        .replace(
                                "Template.of(byRegion)",
                                "Template.of(byRegion, new SourceBuilder(org.assertj.core.util.Strings.concat(\"St\", \"ädte\")).file(TownFields.TYPE, \"data/towns.csv\"))"));
        assertThat(
                        run(
                                "cd my-shop; edk codegen data/towns.csv -o src/main/java/myshop/Town.java >&2; edk template deploy -yw shop >&2; edk stream get \"$(printf 'Source.St\\303\\244dte')\" -w shop --format jsonl"))
                .isEqualTo("{\"postCode\":\"01067\",\"town\":\"Köln\"}\n");
        assertThat(
                        run(
                                "source with\\ space/*/completion/edk.bash; COMP_WORDS=(edk tem); COMP_CWORD=1; COMP_LINE='edk tem'; _complete_edk || true; echo \"${COMPREPLY[@]}\""))
                .isEqualTo("template\n");

        // A repository of its own keeps the project from finding any EDK but the one that it carries, and from leaving
        // one behind.
        Path repository = Files.createDirectories(folder.resolve("repository"));
        try (Stream<Path> groups = Files.list(Path.of(System.getProperty("repository")))) {
            for (Path group : groups.filter(each -> !each.endsWith("dev")).toList()) {
                Files.createSymbolicLink(repository.resolve(group.getFileName()), group);
            }
        }
        assertThat(
                        run(
                                "cd my-shop; trap 'find ../repository -maxdepth 1 -type l -delete' EXIT; mvn -B -Dmaven.repo.local=../repository test"))
                .contains("Tests run: 1, Failures: 0, Errors: 0", "BUILD SUCCESS");
    }
}
