package dev.edk.tests.cli;

import static dev.edk.dsl.Aggregations.Median;
import static dev.edk.dsl.Aggregations.Sum;
import static dev.edk.tests.Sandbox.problem;
import static dev.edk.tests.Sandbox.source;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.dsl.CollectionStream;
import dev.edk.dsl.Description;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SinkBuilder;
import dev.edk.dsl.Template;
import dev.edk.dsl.TemplatePart;
import dev.edk.engine.Profile;
import dev.edk.engine.Settings;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.function.Manifest;
import dev.edk.internal.function.Operator;
import dev.edk.internal.template.TemplateJson;
import dev.edk.tests.Sandbox;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the manifest says of each operator, and how a profile hides some. */
class ManifestTest extends Sandboxed {
    @Schema
    record Fare(long pence) {}

    private final CollectionStream<FareFields> fares =
            source("Fares", FareFields.TYPE, List.of(new Fare(3), new Fare(4)));
    private final TemplatePart total = new PipelineBuilder("Total").from(fares).aggregate(f -> Sum(f.pence));
    private final TemplatePart middle = new PipelineBuilder("Middle")
            .from(fares)
            .aggregate(f -> new Row() {
                IntegerExpr usual = Median(f.pence);

                @Description("All fares together")
                IntegerExpr total = Sum(f.pence);
            });

    private Path profile() {
        return box.write("profile.json", "{\"operators\": [\"Sum\", \"Count\"]}");
    }

    @Test
    void nothingIsMissingForAnyOperator() {
        assertThat(Operator.all()).allSatisfy(operator -> {
            Manifest entry = Manifest.of(operator);
            assertThat(entry.use())
                    .as("when to use %s, in operator-uses.txt", entry.name())
                    .endsWith(".");
            assertThat(entry.parameters())
                    .as("the parameters of %s, in operator-uses.txt", entry.name())
                    .hasSameSizeAs(operator.descriptor().operands())
                    .doesNotHaveDuplicates();
            assertThat(entry.example().code())
                    .as("an example of %s", entry.name())
                    .isNotEmpty();
            assertThat(entry.cost()).endsWith(".");
        });
    }

    @Test
    void theCommandPrintsOneOperatorWhole() {
        assertThat(new Shell(box.root).ok("manifest", "Percentile"))
                .startsWith("aggregation Percentile(value: number, fraction: constant Float): Float\n")
                .contains(
                        "when: For quartiles",
                        "example: Percentile(f.n, 0.5) → 2.5",
                        "cost: It holds and sorts every value");
    }

    @Test
    void theLibraryDoesNotKnowAHiddenOperator() {
        Sandbox limited = new Sandbox(box.root, Settings.defaults().withProfile(Profile.read(profile())));
        Diagnostic refusal = limited.failure(total, middle);
        assertThat(refusal.code()).isEqualTo(Code.UNKNOWN_OPERATOR);
        assertThat(refusal.render("error")).contains("There is no operator \"Median\"", "ManifestTest.java:");
        assertThat(limited.failure(new SinkBuilder("Out").file("out.csv").from(fares, f -> f.pence.abs()))
                        .message())
                .contains("\"Abs\"");
        assertThat(box.root.toFile().list()).containsExactly("profile.json");
        limited.deploy(total);
        assertThat(limited.get("Total")).isEqualTo("7");
    }

    @Test
    void theCommandLineDoesNotKnowAHiddenOperator() throws IOException {
        Shell edk = new Shell(box.root);
        Path template =
                box.write("template.json", new TemplateJson(Templates.graph(Template.of(total, middle)), ".").text());
        assertThat(edk.ok("manifest", "--profile", profile()))
                .contains("aggregation Sum(")
                .doesNotContain("Median");
        assertThat(edk.run("manifest", "Median", "--profile", profile()).err().replace("Median", "Nothing"))
                .isEqualTo(
                        edk.run("manifest", "Nothing", "--profile", profile()).err());
        edk.fails(
                1,
                "no operator \"Median\"",
                "template",
                "build",
                template,
                "-o",
                box.root.resolve("again.json"),
                "--profile",
                profile());
        edk.fails(
                1,
                "no operator \"Median\"",
                "template",
                "deploy",
                template,
                "-w",
                "w",
                "-c",
                "--explain",
                "--profile",
                profile());
        edk.fails(
                1,
                "no operator \"Median\"",
                "template",
                "deploy",
                template,
                "-w",
                "w",
                "-c",
                "-y",
                "--profile",
                profile());

        edk.ok("template", "deploy", template, "-w", "w", "-c", "-y");
        assertThat(edk.ok("stream", "describe", "Pipeline.Middle", "-w", "w")).contains("Median(pence)");
        assertThat(edk.ok("stream", "describe", "Pipeline.Middle", "-w", "w", "--profile", profile()))
                .contains("All fares together")
                .doesNotContain("Median");
        edk.ok("workspace", "report", "-w", "w", "-o", box.root.resolve("r.html"), "--profile", profile());
        assertThat(Files.readString(box.root.resolve("r.html")))
                .contains("Sum(pence)")
                .doesNotContain("Median");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "null",
                "[]",
                "{\"operator\": []}",
                "{\"operators\": \"Sum\"}",
                "{\"operators\": [null]}",
                "{} {}",
                "{\"operators\": [\"Summ\"]}"
            })
    void aBadProfileIsRefusedByItsName(String text) {
        Diagnostic refusal = problem(() -> Profile.read(box.write("bad.json", text)));
        assertThat(refusal.code()).isEqualTo(Code.INVALID_USAGE);
        assertThat(refusal.render("error")).contains("bad.json", "profile");
    }
}
