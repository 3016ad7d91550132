package dev.edk.tests.report;

import static dev.edk.dsl.Aggregations.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Edk;
import dev.edk.deploy.Snapshot;
import dev.edk.dsl.*;
import dev.edk.tests.Sandbox;
import dev.edk.tests.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the top of the page says in each state of a workspace. */
class ReportStatusTest {
    @Schema
    record Delivery(String van, long boxes) {}

    @TempDir
    Path folder;

    private Template template() {
        var deliveries = new SourceBuilder("Deliveries")
                .file(DeliveryFields.TYPE, "in.csv")
                .outputStream();
        var sums = new PipelineBuilder("Sums")
                .from(deliveries)
                .errorEvery(f -> f.boxes.lessThan(0), f -> f.van.concat(" took boxes away"))
                .aggregate(f -> f.van, f -> new Row() {
                    IntegerExpr boxes = Sum(f.boxes);
                });
        return Template.of(new SinkBuilder("Out").file("out.csv").from(sums.outputStream()));
    }

    private void deploy(String rows, String... selected) {
        new Sandbox(folder).write("in.csv", "van,boxes\n" + rows);
        Edk.open(folder.resolve("home/workspaces/w"))
                .deploy(template(), folder, Sandbox.options().withSelect(selected));
    }

    /** The text of the page's header and status. */
    private String status(Object... options) throws IOException {
        Path page = folder.resolve("report.html");
        new Shell(folder)
                .ok(Stream.concat(
                                Stream.of("workspace", "report", "-w", "w", "--overwrite", "-o", page),
                                Stream.of(options))
                        .toArray());
        String html = Files.readString(page);
        return html.substring(html.indexOf("<header>"), html.indexOf("</section>"))
                .replaceAll("<[^>]*>", "");
    }

    @Test
    void aFailureShowsUntilADeploySucceeds() throws IOException {
        Sandbox.problem(() -> deploy("a,-1\n"));
        assertThat(status()).contains("Last deploy failed", "No deploy has succeeded yet", "a took boxes away");
        deploy("a,1\n");
        assertThat(status()).contains("succeeded, with no warning").doesNotContain("failed");
        Sandbox.problem(() -> deploy("a,many\n"));
        assertThat(status()).contains("Last deploy failed", "from before it", "many", "in.csv:2");
        deploy("a,1\n");
        assertThat(status()).contains("succeeded, with no warning").doesNotContain("failed");
    }

    @Test
    void aSinkThatIsRefusedFailsTheDeployToo() throws IOException {
        deploy("a,1\n");
        Files.writeString(folder.resolve("out.csv"), "edited");
        Sandbox.problem(() -> deploy("a,2\n"));
        assertThat(status()).contains("Last deploy failed", "was edited");
    }

    @Test
    void staleStreamsAndTheirSinksAreListed() throws IOException {
        deploy("a,1\n", "Deliveries");
        assertThat(status()).contains("2 stale", "Pipeline.Sums: stale, and has no value");
        deploy("a,1\n");
        deploy("a,2\n", "Deliveries");
        assertThat(status()).contains("2 stale", "Pipeline.Sums: stale", "Sink.Out: Not published from this commit");
    }

    @Test
    void anEarlierCommitSaysSoAndIsNotBlamedForALaterFailure() throws IOException {
        deploy("a,1\n");
        deploy("a,2\n");
        Sandbox.problem(() -> deploy("a,-1\n"));
        assertThat(status("--commit", 1)).contains("Earlier commit", "commit 1").doesNotContain("failed", "succeeded");
    }

    @Test
    void aStreamThatCannotBeReadIsAWarning() throws IOException {
        deploy("a,1\n");
        try (Snapshot snapshot = Edk.open(folder.resolve("home/workspaces/w")).snapshot()) {
            Files.delete(snapshot.files("Pipeline.Sums").get(0));
        }
        assertThat(status()).contains("1 warning", "Pipeline.Sums", "is missing");
    }

    @Test
    void anEmptyWorkspaceHasAPage() throws IOException {
        new Shell(folder).ok("workspace", "create", "w");
        assertThat(status()).contains("Nothing is deployed");
    }
}
