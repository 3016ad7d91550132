package dev.edk.tests.years;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.edk.tests.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tags, the commits that are kept, and failed runs, on the command line. */
class TagCommandTest {
    @TempDir
    private Path project;

    private Shell shell;

    private Shell.Done deploy(Object n, int day, String... more) throws IOException {
        Files.writeString(project.resolve("a.csv"), "n\n" + n + "\n");
        return shell.run(Stream.concat(
                        Stream.of(
                                "template",
                                "deploy",
                                project.resolve("T.java"),
                                "-ycw",
                                "w",
                                "--now",
                                "2024-01-%02dT06:00:00Z".formatted(day)),
                        Stream.of(more))
                .toArray());
    }

    private List<Long> kept() throws IOException {
        return new ObjectMapper()
                        .readTree(shell.ok("workspace", "history", "w", "--json"))
                        .at("/data/commits")
                        .findValues("number")
                        .stream()
                        .map(JsonNode::asLong)
                        .toList();
    }

    @BeforeEach
    void aTaggedCommit() throws IOException {
        shell = new Shell(project);
        Files.writeString(project.resolve("T.java"), """
                import dev.edk.dsl.*;

                public class T implements TemplateDefinition {
                    @Schema record R(long n) {}

                    public Template define(Variables vars) {
                        var rows = new SourceBuilder("S").file(RFields.TYPE, "a.csv").outputStream();
                        return Template.of(new PipelineBuilder("P").from(rows).filter(f -> Expressions.Today().year().greaterThan(0))
                                .rejectEvery(f -> f.n.lessThan(0), "negative"));
                    }
                }
                """);
        deploy(100, 1);
        shell.ok("workspace", "tag", "close-01", "-w", "w");
    }

    @Test
    void aTagGoesWhereANumberDoes() throws IOException {
        shell.ok("workspace", "keep", "-w", "w", "--commits", 2, "--days", 1);
        for (int n = 2; n <= 7; n++) {
            deploy(n, n < 4 ? 20 : 21);
        }
        assertThat(kept()).containsExactly(7L, 6L, 3L, 1L);
        shell.fails(2, "It has 1, 3, 6 to 7", "query", "FROM S", "-w", "w", "--commit", 2);
        assertThat(shell.ok("stream", "get", "Pipeline.P", "-w", "w", "--commit", "close-01"))
                .contains("100");
        assertThat(shell.ok("workspace", "diff", "close-01", "-w", "w"))
                .contains("100")
                .isEqualTo(shell.ok("workspace", "diff", "w@close-01", "w"));
        shell.ok("workspace", "clone", "w", "copy", "--commit", "close-01");
        assertThat(shell.ok("query", "FROM S", "-w", "copy")).contains("100");
        shell.ok("workspace", "report", "-w", "w", "--commit", "close-01", "-o", project.resolve("r.html"));
        assertThat(project.resolve("r.html")).content().contains("close-01", "Clock.Today", "Rejected.P");

        shell.fails(2, "--overwrite", "workspace", "tag", "close-01", "-w", "w");
        shell.fails(2, "cannot name a tag", "workspace", "tag", "2024", "-w", "w");
        shell.fails(2, "Did you mean \"close-01\"", "workspace", "untag", "close-1", "-w", "w");
        shell.fails(2, "at least 1", "workspace", "keep", "-w", "w", "--commits", 0);
        shell.ok("workspace", "rollback", "close-01", "-w", "w");
        shell.ok("workspace", "untag", "close-01", "-w", "w");
        assertThat(kept()).containsExactly(8L, 7L);
        assertThat(shell.ok("query", "FROM P", "-w", "w")).contains("100");
        shell.ok("workspace", "verify", "w");
    }

    @Test
    void aRunThatKeptGoingShowsInItsEnvelopeTheHistoryAndTheReport() throws IOException {
        Shell.Done done = deploy("x", 2, "--keep-going", "--json");
        JsonNode envelope = new ObjectMapper().readTree(done.out());
        assertThat(done.code()).isEqualTo(3);
        assertThat(envelope.at("/errors/0/code").asText()).isEqualTo("BAD_VALUE");
        assertThat(envelope.at("/data/streams").findValuesAsText("action")).contains("built", "stale");
        assertThat(shell.ok("workspace", "history", "w").lines().skip(1))
                .anyMatch(line -> line.contains("failed") && line.contains("BAD_VALUE"))
                .anyMatch(line -> line.contains("close-01"));
        assertThat(shell.run("workspace", "tag", "bad", "-w", "w").err()).contains("Source.S is stale");
        shell.ok("workspace", "report", "-w", "w", "-o", project.resolve("r.html"));
        assertThat(project.resolve("r.html")).content().contains("It went on").doesNotContain("It changed nothing");
        shell.fails(
                2,
                "with an offset",
                "template",
                "deploy",
                project.resolve("T.java"),
                "-yw",
                "w",
                "--now",
                "2024-01-01");
    }
}
