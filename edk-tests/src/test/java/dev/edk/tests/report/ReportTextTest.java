package dev.edk.tests.report;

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
import dev.edk.internal.describe.Lineage;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.program.Count;
import dev.edk.tests.cli.Shell;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Whatever a template and its data say stays text in the page. */
class ReportTextTest {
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
        Lineage lineage = new Lineage(Templates.graph(template()));
        assertThat(lineage.of("Pipeline.Joined", "share"))
                .containsExactly("Writeable." + HOSTILE + ".spent", "Writeable.Rate");
        assertThat(lineage.of("Pipeline.Sums", "who")).containsExactly("Writeable." + HOSTILE + ".who");
        assertThat(lineage.of("Pipeline.Sums", "n")).isEmpty();
    }

    @Test
    void hostileTextStaysText() throws IOException {
        try (Browser browser = new Browser(folder)) {
            Edk.open(folder.resolve("home/workspaces/w")).deploy(template(), folder);
            Path page = folder.resolve("report.html");
            new Shell(folder).ok("workspace", "report", "-w", "w", "-o", page);
            // It must hold without its policy too.
            Files.writeString(page, Files.readString(page).replaceFirst("<meta http-equiv[^>]*>", ""));
            browser.open(page, Browser.PHONE);
            browser.screenshot("odd-text");
            browser.click("[id='Pipeline.Joined/share'] summary");
            browser.press("/");
            browser.type("<img");
            assertThat(browser.texts("#found a")).anyMatch(text -> text.startsWith("Writeable." + HOSTILE));
            assertThat(browser.texts(".trail li"))
                    .anyMatch(text -> text.contains(HOSTILE + " = Sum(spent) * Writeable.Rate"));
            assertThat(browser.texts("[id$='/spent'] .nulls")).containsOnly("in 1 row");
            assertThat(browser.texts("td")).contains(HOSTILE);
            assertThat(browser.texts("main").get(0))
                    .contains("Writeable.Unset: Has no value until", "rows without a match: 0");
            assertThat(browser.each("script, img", "e => e.localName")).containsExactly("script");
            assertThat(browser.evaluate("document.title").asText()).isEqualTo("w");
            assertThat(browser.evaluate("document.documentElement.scrollWidth").asInt())
                    .isEqualTo(Browser.PHONE);
            assertThat(browser.each(".subject", "e => e.id")).hasSize(6).doesNotHaveDuplicates();
            assertThat(browser.requests()).hasSize(1);
        }
    }
}
