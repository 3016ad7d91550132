package dev.edk.tests.cli;

import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.dsl.Expressions.Const;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Edk;
import dev.edk.dsl.*;
import dev.edk.tests.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the commands say and spare after damage, a failure or a slip. */
class RecoveryTest {
    @Schema
    record Reading(long v) {}

    private Sandbox box;
    private Shell shell;

    @BeforeEach
    void open(@TempDir Path root) {
        box = new Sandbox(root, Edk.open(root.resolve("home/workspaces/w")));
        shell = new Shell(root);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{\"formatVersion\":1}", "\0\0\0\0"})
    void oneDamagedCommitLeavesTheOthersUsable(String content) {
        for (long value = 1; value <= 3; value++) {
            box.deploy(new SourceBuilder("V").value(value));
        }
        box.write("home/workspaces/w/log/2.json", content);
        assertThat(shell.ok("workspace", "history", "w").lines().skip(2).map(line -> line.replaceAll(".* ", "")))
                .containsExactly("deploy", "damaged", "deploy");
        shell.fails(5, "Commit 2 is damaged", "workspace", "rollback", "-w", "w");
        shell.ok("workspace", "rollback", "1", "-w", "w");
        assertThat(box.get("Writeable.V")).isEqualTo("1");
    }

    private List<String> tasks() {
        return shell.ok("task", "list", "-w", "w")
                .lines()
                .skip(2)
                .map(line -> line.replaceAll("^(\\S+) +([a-z]+( run| committed)?).*", "$1 $2"))
                .toList();
    }

    @Test
    void pipelinesThatAFailedDeployNeverReachedWereNotRun() throws IOException {
        var first = from(
                "First",
                new SourceBuilder("S").file(ReadingFields.TYPE, "a.csv").outputStream());
        var checked = from("Checked", first.outputStream()).errorEvery(f -> f.v.lessThan(0), f -> Const("negative"));
        var last = from("Last", checked.outputStream()).aggregate(f -> Sum(f.v));
        box.write("a.csv", "v\n1\n");
        box.deploy(last);
        Path file = box.write("a.csv", "v\n-1\n");
        box.failure(last);
        assertThat(tasks())
                .containsExactly("Pipeline.First not committed", "Pipeline.Checked failed", "Pipeline.Last not run");
        Files.delete(file);
        box.failure(last);
        assertThat(tasks())
                .containsExactly(
                        "Pipeline.First not run",
                        "Pipeline.Checked not run",
                        "Pipeline.Last not run",
                        "Source.S failed");
        box.write("a.csv", "v\n2\n");
        box.write("taken.csv", "mine");
        box.failure(new SinkBuilder("Out").file("taken.csv").from(last.outputStream()));
        assertThat(tasks()).hasSize(3).allMatch(task -> task.endsWith("not run"));
        box.write("a.csv", "v\n1\n");
        box.deploy(last);
        assertThat(tasks()).hasSize(3).allMatch(task -> task.endsWith("succeeded"));
    }

    @Test
    void overwriteReachesNeitherASourceNorTheWorkspace() {
        Path source = box.write("a.csv", "v\n1\n");
        box.deploy(new SourceBuilder("S").file(ReadingFields.TYPE, "a.csv"));
        Path manifest = box.root.resolve("home/workspaces/w/manifest.json");
        shell.fails(2, "also reads", "workspace", "report", "-w", "w", "-o", source, "--overwrite");
        shell.fails(2, "also reads", "stream", "materialize", "Source.S", "-w", "w", "-o", source, "--overwrite");
        shell.fails(2, "within the workspace", "workspace", "report", "-w", "w", "-o", manifest, "--overwrite");
        assertThat(source).hasContent("v\n1\n");
        assertThat(box.rows("Source.S")).containsExactly("1");
    }

    @Test
    void theCompilersCacheEvictsOnlyItsOwnFiles() throws IOException {
        Path mine = Files.setLastModifiedTime(box.write("home/cache/notes.txt", "mine"), FileTime.fromMillis(0));
        Path oldest = Files.setLastModifiedTime(
                box.write("home/cache/" + "f".repeat(64) + ".jar", ""), FileTime.fromMillis(0));
        for (int i = 0; i < 300; i++) {
            box.write("home/cache/" + ("0".repeat(64) + i).substring(("" + i).length()) + ".jar", "");
        }
        Path template = box.write("project/T.java", """
                import dev.edk.dsl.*;
                public class T implements TemplateDefinition {
                    public Template define(Variables variables) { return Template.of(new SourceBuilder("V").value(1L)); }
                }""");
        shell.ok("template", "build", template);
        assertThat(oldest).doesNotExist();
        assertThat(mine).hasContent("mine");
    }
}
