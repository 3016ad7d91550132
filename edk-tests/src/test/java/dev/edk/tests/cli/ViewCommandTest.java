package dev.edk.tests.cli;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Cancellation;
import dev.edk.dsl.*;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.PipelineBuilder;
import dev.edk.dsl.Row;
import dev.edk.dsl.Schema;
import dev.edk.dsl.Template;
import dev.edk.dsl.Variables;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.template.TemplateJson;
import dev.edk.testkit.TemplateTester;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands and the test kit show of a view. */
class ViewCommandTest {
    @Schema
    record Crate(long kg) {}

    private Path folder;
    private Shell shell;

    private static Template template(Variables vars) {
        var crates = source("Crates", CrateFields.TYPE, List.of(new Crate(0), new Crate(3), new Crate(4)));
        return Template.of(
                new PipelineBuilder("Full")
                        .view()
                        .from(crates)
                        .filter(f -> f.kg.greaterThan(0))
                        .orderBy(f -> f.kg.descending()),
                new PipelineBuilder("Fails").view().from(crates).select(f -> new Row() {
                    IntegerExpr share = Expressions.Const(12).quotient(f.kg);
                }));
    }

    @BeforeEach
    void deploy(@TempDir Path root) throws IOException {
        folder = root;
        shell = new Shell(root);
        Path json = Files.writeString(
                root.resolve("template.json"),
                new TemplateJson(Templates.graph(Template.define(ViewCommandTest::template, Map.of())), ".").text());
        assertThat(shell.ok("template", "deploy", json, "-cw", "w", "--dry-run"))
                .contains("view   Pipeline.Full: it is new");
        assertThat(shell.ok("template", "deploy", json, "-ycw", "w")).contains("Pipeline.Full: view\n");
    }

    @Test
    void eachReaderComputesIt() {
        assertThat(shell.ok("stream", "list", "-w", "w")).containsPattern("Pipeline.Full +view");
        assertThat(shell.ok("stream", "describe", "Pipeline.Full", "-w", "w"))
                .contains("rows:  2", "not stored", "rows_in 3");
        assertThat(shell.ok("stream", "get", "Pipeline.Full", "-w", "w", "--format", "csv", "--limit", 1))
                .isEqualTo("kg\n4\n");
        shell.ok("stream", "materialize", "Pipeline.Full", "-w", "w", "-o", folder.resolve("full.csv"), "--sort", "kg");
        assertThat(folder.resolve("full.csv")).hasContent("kg\n3\n4\n");
        TemplateTester.of(ViewCommandTest::template)
                .run(folder)
                .assertRows("Full", CrateFields.TYPE, List.of(new Crate(4), new Crate(3)));

        String requests = """
                {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
                {"jsonrpc":"2.0","method":"notifications/initialized"}
                {"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get","arguments":{"stream":"Pipeline.Full","limit":1}}}
                """;
        assertThat(new Shell(shell.home(), requests, new Cancellation())
                        .ok("mcp", "-w", "w")
                        .replace("\\\"", ""))
                .contains("kg:4", "totalRows:2", "truncated:true");
    }

    @Test
    void aValueThatFailsFailsOnlyItsOwnRead() {
        shell.fails(3, "ViewCommandTest.java", "stream", "get", "Pipeline.Fails", "-w", "w");
        assertThat(shell.ok("stream", "describe", "Pipeline.Fails", "-w", "w")).contains("rows:  unknown");
        shell.ok("workspace", "report", "-w", "w", "-o", folder.resolve("report.html"));
        assertThat(folder.resolve("report.html"))
                .content()
                .contains("<bdi class=value>4<", "#Writeable.Crates/kg", "by zero");
    }
}
