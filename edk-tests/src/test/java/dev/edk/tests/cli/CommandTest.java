package dev.edk.tests.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.edk.deploy.Cancellation;
import dev.edk.internal.store.Address;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.place.Places;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The command line's output and exit codes. */
class CommandTest extends Sandboxed {
    private static final String TEMPLATE = """
            import static dev.edk.dsl.Aggregations.*; import dev.edk.dsl.*;
            public class Totals implements TemplateDefinition {
              @Schema record Entry(String k, long n) {}
              public Template define(Variables vars) {
                var data = new SourceBuilder("Data").file(EntryFields.TYPE, "data.csv").outputStream();
                return Template.of(new PipelineBuilder("Totals").from(data).aggregate(f -> f.k, f -> new Row() { IntegerExpr total = Sum(f.n).times(vars.integer("times", 1)); }));
              }
            }""";

    private Shell shell;
    private Path template;

    @BeforeEach
    void writeProject() {
        shell = new Shell(box.root);
        template = box.write("project/Totals.java", TEMPLATE);
        box.write("project/data.csv", "k,n\n=a,1\nb,2\nb,10\n");
    }

    private String totals(String... flags) {
        return shell.ok(Stream.concat(Stream.of("stream", "get", "Pipeline.Totals", "-w", "w"), Stream.of(flags))
                .toArray());
    }

    @Test
    void deploysAndPrintsInEachFormat() throws IOException {
        assertThat(shell.ok("template", "deploy", template, "-ycw", "w"))
                .contains("Pipeline.Totals: built, 2 rows, ", "  k      String   key\n  total  Integer\n", "b      12");
        assertThat(totals())
                .isEqualTo(
                        "[{\"key\":\"=a\",\"value\":{\"total\":\"1\"}},\n{\"key\":\"b\",\"value\":{\"total\":\"12\"}}]\n");
        assertThat(totals("--format", "jsonl", "--limit", "1")).isEqualTo("{\"k\":\"=a\",\"total\":\"1\"}\n");
        assertThat(totals("--format", "csv")).isEqualTo("k,total\n'=a,1\nb,12\n");
        assertThat(totals("--format", "csv", "--exact")).isEqualTo("k,total\n=a,1\nb,12\n");
        assertThat(totals("--format", "table")).isEqualTo("k   total\n──  ─────\n=a      1\nb      12\n");
        assertThat(new ObjectMapper()
                        .readTree(totals("--json"))
                        .at("/data/1/value/total")
                        .asText())
                .isEqualTo("12");
        assertThat(new ObjectMapper()
                        .readTree(shell.ok("template", "deploy", template.getParent(), "-yw", "w", "--json"))
                        .findValuesAsText("action"))
                .containsExactly("unchanged", "unchanged");
        assertThat(shell.ok("workspace", "list")).isEqualTo("w\n");
        shell.ok("workspace", "delete", "w", "-y");
        Address workspaces = Places.ofHome(Sandbox.place(shell.home())).folder();
        assertThat(workspaces.store().list(workspaces)).isEmpty();
        assertThat(workspaces.store().folders(workspaces)).isEmpty();
    }

    @Test
    void aBuiltTemplateDeploysAsItsSourceDoes() {
        Path channel = box.write("tenant.properties", "\uFEFFtimes = 5 \r\n");
        Path json = box.root.resolve("elsewhere/template.json");
        shell.ok("template", "build", template, "-o", json, "--channel", channel, "--var", "times=2");
        shell.fails(2, "--overwrite", "template", "build", template, "-o", json);
        shell.ok("template", "deploy", json, "-ycw", "w");
        assertThat(totals("--format", "csv")).endsWith("b,24\n");
        assertThat(shell.ok(
                        "template", "deploy", template, "-w", "w", "--dry-run", "--var", "times=2", "--change-channel"))
                .isEqualTo("keep   Source.Data\nkeep   Pipeline.Totals\n");
        assertThat(shell.ok("template", "deploy", template, "-w", "w", "--explain", "--channel", channel))
                .contains(
                        "build  Pipeline.Totals: its definition changed",
                        "aggregate by k into {total: Sum(n) * 5}",
                        "GROUP BY");
    }

    @Test
    @Tag("disk")
    void eachKindOfFailureHasItsExitCode() throws IOException {
        shell.fails(2, "Did you mean \"deploy\"?", "template", "deplyo");
        shell.fails(2, "no workspace \"w\"", "template", "deploy", template, "-yw", "w");
        shell.fails(2, "Pass -y", "template", "deploy", template, "-cw", "w");
        new Shell(shell.home(), "n\n", new Cancellation())
                .fails(130, "Not confirmed", "template", "deploy", template, "-cw", "w");
        shell.fails(
                1,
                "Broken.java:1",
                "template",
                "deploy",
                box.write("Broken.java", "class Broken { int }"),
                "-ycw",
                "w");
        new Shell(shell.home(), "y\n", new Cancellation()).ok("template", "deploy", template, "-cw", "w");
        Transaction other = Places.ofHome(shell.home().toString()).named("w").begin(new Patience(Duration.ZERO));
        try (other) {
            shell.fails(4, "busy", "template", "deploy", template, "-yw", "w", "--lock-timeout", "0");
        }
        shell.fails(
                5, "Cannot write", "stream", "materialize", "Source.Data", "-w", "w", "-o", template.resolve("x.csv"));
        box.write("project/data.csv", "k,n\na,2.6\n");
        Shell.Done bad = shell.run("template", "deploy", template, "-yw", "w", "--json");
        assertThat(bad.code()).isEqualTo(3);
        assertThat(new ObjectMapper()
                        .readTree(bad.out())
                        .at("/errors/0/details")
                        .toString())
                .contains("\"column\":\"n\"", "\"text\":\"2.6\"", "\"file\":\"data.csv\",\"line\":2");
        assertThat(shell.ok("task", "logs", "-w", "w")).contains("Source.Data: failed", "2.6");
        assertThat(shell.ok("errors", "lookup", "bad_value")).startsWith("BAD_VALUE (exit code 3)");
    }

    @Test
    void aClosedPipeEndsQuietly() {
        shell.ok("template", "deploy", template, "-ycw", "w");
        Shell.Done done = shell.run(
                new OutputStream() {
                    @Override
                    public void write(int b) throws IOException {
                        throw new IOException("Broken pipe");
                    }

                    @Override
                    public void write(byte[] bytes, int offset, int length) throws IOException {
                        write(0);
                    }
                },
                "stream",
                "get",
                "Source.Data",
                "-w",
                "w");
        assertThat(done.code()).isZero();
        assertThat(done.err()).doesNotContain("error");
    }

    private void awaitTotal(String last) throws InterruptedException {
        for (int tries = 0;
                tries < 600
                        && !shell.run("stream", "get", "Pipeline.Totals", "-w", "w", "--format", "csv")
                                .out()
                                .endsWith(last);
                tries++) {
            Thread.sleep(100);
        }
        assertThat(totals("--format", "csv")).endsWith(last);
    }

    @Test
    void watchRedeploysOnEachSaveAndOutlivesAMistake() throws InterruptedException {
        Shell watcher = new Shell(box.root);
        CompletableFuture<Shell.Done> watching = CompletableFuture.supplyAsync(
                () -> watcher.run("template", "deploy", template, "-ycw", "w", "--watch"));
        try {
            awaitTotal("b,12\n");
            box.write("project/data.csv", "k,n\nb,oops\n");
            for (int tries = 0;
                    tries < 600 && !shell.ok("task", "list", "-w", "w").contains("failed");
                    tries++) {
                Thread.sleep(100);
            }
            box.write("project/data.csv", "k,n\nb,7\n");
            awaitTotal("b,7\n");
            box.write("project/Totals.java", TEMPLATE.replace("\"times\", 1", "\"times\", 100"));
            awaitTotal("b,700\n");
        } finally {
            watcher.cancellation().cancel();
        }
        assertThat(watching.join().err()).contains("\"oops\" is not an Integer");
    }
}
