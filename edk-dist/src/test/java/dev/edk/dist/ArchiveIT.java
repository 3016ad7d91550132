package dev.edk.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Takes the built archive through a new user's first steps, in a temporary folder. */
class ArchiveIT {
    @TempDir
    static Path folder;

    @BeforeAll
    static void unpack() throws IOException {
        run(
                "mkdir 'with space' bin; tar xzf \"$ARCHIVE\" -C 'with space'; ln -s ../with\\ space/\"$(ls 'with space')\"/bin/edk bin/edk");
    }

    private static String run(String script) throws IOException {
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
        builder.environment().keySet().removeIf(name -> name.startsWith("AWS_"));
        builder.environment().put("XDG_CACHE_HOME", folder.resolve("cache").toString());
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
                mkdir jdks
                cd jdks
                tar xzf "$ARCHIVE"
                for jdk in "%s"/../*; do
                  if [ ! -L "$jdk" ] && "$jdk/bin/javac" --release 17 --version > /dev/null 2>&1; then
                    JAVA_HOME=$jdk ./*/bin/edk --version 2>&1
                  fi
                done
                """.formatted(System.getProperty("java.home")));
        assertThat(output.lines()).isNotEmpty().allMatch(line -> line.matches("edk \\S+"));
    }

    /** The server is a stand-in that has one object. */
    @Test
    void fetchesAConnectorOnItsFirstUse() throws IOException {
        byte[] content = "id,town\n1,Bonn\n".getBytes(UTF_8);
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/lake/towns.csv", exchange -> {
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.getResponseHeaders().add("ETag", "\"1\"");
            exchange.getResponseHeaders().add("Content-Length", Integer.toString(content.length));
            exchange.sendResponseHeaders(200, head ? -1 : content.length);
            exchange.getResponseBody().write(head ? new byte[0] : content);
            exchange.close();
        });
        server.start();
        try {
            assertThat(run("""
                            tar xzf "$ARCHIVE"
                            export AWS_ENDPOINT_URL=http://127.0.0.1:%s AWS_REGION=us-east-1 AWS_EC2_METADATA_DISABLED=true
                            export AWS_ACCESS_KEY_ID=made-up AWS_SECRET_ACCESS_KEY=made-up AWS_CONFIG_FILE=none AWS_SHARED_CREDENTIALS_FILE=none
                            for use in first second; do
                              ./edk-*/bin/edk codegen s3://lake/towns.csv 2>&1 | grep -o 'Fetching.*s3\\|SLF4J\\|error.*\\|String town'
                            done
                            """.formatted(server.getAddress().getPort())).lines())
                    .containsExactly("Fetching the libraries of edk-s3", "String town", "String town");
        } finally {
            server.stop(0);
        }
    }

    @Test
    void fromTheArchiveToATestedProject() throws IOException {
        run("edk init my-shop");
        // Without it every command works, but starts slowly.
        run("test -f with\\ space/*/cache/ready || { cat with\\ space/*/cache/log; exit 1; }");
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

        // A generated record, a library that only the project's pom names, and a connector for its tests.
        Files.writeString(folder.resolve("my-shop/data/towns.csv"), "Post Code;Town\n01067;Köln\n");
        Path pom = folder.resolve("my-shop/pom.xml");
        Files.writeString(
                pom,
                Files.readString(pom)
                        .replace(
                                "<dependencies>",
                                "<dependencies><dependency><groupId>org.assertj</groupId><artifactId>assertj-core</artifactId><version>3.27.7</version></dependency>"
                                        + "<dependency><groupId>dev.edk</groupId><artifactId>edk-s3</artifactId><version>"
                                        + System.getProperty("version")
                                        + "</version><scope>test</scope></dependency>"));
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

    /** Gradle takes what it can from Maven's local repository, where this build has put the same libraries. */
    @Test
    void fromTheArchiveToATestedGradleProject() throws IOException {
        Assumptions.assumeTrue(
                System.getenv("CI") != null || !run("command -v gradle || true").isEmpty(), "gradle is not installed");
        Files.writeString(folder.resolve("local.gradle"), "allprojects { repositories { mavenLocal() } }");
        assertThat(run("edk init --gradle gradle-shop")).contains("gradle test");
        Files.writeString(
                folder.resolve("gradle-shop/gradle.properties"),
                "org.gradle.jvmargs=-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
        assertThat(
                        run(
                                "cd gradle-shop; edk template deploy -ycw gradle >&2; edk stream get 'Pipeline.By Region' -w gradle --format csv"))
                .contains("north,3,25.45,tea");
        assertThat(run("cd gradle-shop; edk workspace report -w gradle >&2; cat report.html"))
                .contains("<path class=edge");
        run("cd gradle-shop; gradle --no-daemon --init-script ../local.gradle -Dmaven.repo.local='%s' test"
                .formatted(System.getProperty("repository")));
        assertThat(folder.resolve("gradle-shop/build/test-results/test/TEST-gradleshop.SalesTest.xml"))
                .content()
                .contains("tests=\"1\" skipped=\"0\" failures=\"0\" errors=\"0\"");
    }
}
