package dev.edk.tests.cli;

import static dev.edk.dsl.Aggregations.*;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Edk;
import dev.edk.dsl.*;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.internal.deploy.describe.Lineage;
import dev.edk.internal.program.Count;
import dev.edk.tests.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The report, as headless Chromium sees it. */
class ReportTest {
    private static final String HOSTILE =
            "</title></svg>\"'><img src=x onerror=document.title='owned'><script>document.title='owned'</script>$0&amp;";

    @Schema
    record Visit(String who, Double spent, long unused) {}

    @TempDir
    Path folder;

    private static Template template() {
        var visits = source(
                HOSTILE,
                VisitFields.TYPE,
                List.of(
                        new Visit(HOSTILE, 1.0, 0),
                        new Visit("b", null, 0),
                        new Visit("b", Double.NaN, 0),
                        new Visit("c", 9.0, 0)));
        var rate = new SourceBuilder("Rate").value(2.0).outputStream();
        var sums = from("Sums", visits)
                .aggregate(f -> f.who, f -> Row.of(Map.of(HOSTILE, Sum(f.spent).times(rate.value()), "n", Count())));
        return Template.of(
                from("Joined", visits)
                        .lookup(
                                sums.outputStream(),
                                f -> f.who,
                                f -> Expressions.Key(f, StringExpr.class),
                                (f, sum) -> Row.of(Map.of("share", f.spent.dividedBy(sum.floating(HOSTILE))))),
                new SourceBuilder("Unset").writeable(Types.STRING),
                from("Empty", visits).filter(f -> f.unused.greaterThan(0)));
    }

    @Test
    void lineageLeadsBackToSourceColumns() {
        Lineage lineage = new Lineage(template().graph());
        assertThat(lineage.of("Pipeline.Joined", "share"))
                .containsExactly("Writeable." + HOSTILE + ".spent", "Writeable.Rate");
        assertThat(lineage.of("Pipeline.Sums", "who")).containsExactly("Writeable." + HOSTILE + ".who");
        assertThat(lineage.of("Pipeline.Sums", "n")).isEmpty();
    }

    @Test
    void hostileTextStaysText() throws IOException {
        Path chromium = Programs.require("chromium", Stream.empty());
        Edk.open(folder.resolve("home/workspaces/w")).deploy(template(), folder);
        Path page = folder.resolve("report.html");
        new Shell(folder).ok("workspace", "report", "-w", "w", "-o", page);
        // Without its policy too, the page must hold no script.
        Files.writeString(page, Files.readString(page).replaceFirst("<meta http-equiv[^>]*>", ""));
        List<String> command = new ArrayList<>(List.of(
                chromium.toString(),
                "--headless",
                "--disable-gpu",
                "--disable-quic",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND",
                "--user-data-dir=" + folder.resolve("profile"),
                "--dump-dom",
                page.toUri().toString()));
        if (Programs.asRoot()) {
            command.add(1, "--no-sandbox");
        }
        String dom = Programs.run(command, folder);
        assertThat(dom)
                .contains(
                        "<title>w</title>",
                        "&lt;script&gt;document.title='owned'&lt;/script&gt;$0&amp;amp;",
                        "Waits for Writeable.Unset",
                        "Float, 1 null",
                        "unmatched_left 0")
                .doesNotContain("<script", "<img", "http");
        assertThat(Pattern.compile("<section").matcher(dom).results()).hasSize(6);
    }
}
