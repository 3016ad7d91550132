package dev.edk.tests.cli;

import static dev.edk.dsl.Aggregations.Count;
import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Cancellation;
import dev.edk.dsl.*;
import dev.edk.dsl.Bucketer;
import dev.edk.dsl.DataType;
import dev.edk.dsl.Expressions;
import dev.edk.dsl.Groupers;
import dev.edk.dsl.ScalarFunction;
import dev.edk.dsl.Schema;
import dev.edk.dsl.StringExpr;
import dev.edk.dsl.Template;
import dev.edk.dsl.Types;
import dev.edk.internal.facade.Templates;
import dev.edk.internal.template.TemplateJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only a command that computes runs the code that a template stores. */
class DormantCodeTest {
    private static final String RAN = "edk.test.storedCodeRan";

    @Schema
    record Word(String text) {}

    /** Leaves a trace when it is loaded, and when it is called. */
    record Telltale() implements Bucketer<StringExpr, String, StringExpr, String> {
        private Object readResolve() {
            System.setProperty(RAN, "loaded");
            return this;
        }

        @Override
        public DataType<StringExpr, String> input() {
            System.setProperty(RAN, "asked");
            return Types.STRING;
        }

        @Override
        public DataType<StringExpr, String> output() {
            return Types.STRING;
        }

        @Override
        public List<String> keys(String text) {
            System.setProperty(RAN, "called");
            return List.of(text);
        }
    }

    /** The same, as a function. */
    record Tattler() implements ScalarFunction<StringExpr, String, StringExpr, String> {
        private Object readResolve() {
            System.setProperty(RAN, "loaded");
            return this;
        }

        @Override
        public DataType<StringExpr, String> input() {
            return Types.STRING;
        }

        @Override
        public DataType<StringExpr, String> output() {
            return Types.STRING;
        }

        @Override
        public String apply(String text) {
            System.setProperty(RAN, "called");
            return text;
        }
    }

    private static String call(int id, String tool) {
        return "{\"jsonrpc\":\"2.0\",\"id\":" + id + ",\"method\":\"tools/call\",\"params\":{\"name\":\"" + tool
                + "\",\"arguments\":{\"stream\":\"Pipeline.P\"}}}\n";
    }

    @ParameterizedTest
    @ValueSource(strings = {"grouper", "function"})
    void noPlanReadReportOrAssistantRunsIt(String kind, @TempDir Path root) throws IOException {
        var counts = from("P", source("Words", WordFields.TYPE, List.of(new Word("a"))))
                .aggregate(
                        f -> kind.equals("grouper")
                                ? Groupers.Buckets(new Telltale(), f.text)
                                : Expressions.Apply(new Tattler(), Expressions.Const("b"))
                                        .concat(f.text),
                        f -> Row.of(Map.of("n", Count())));
        Path template = Files.writeString(
                root.resolve("template.json"), new TemplateJson(Templates.graph(Template.of(counts)), ".").text());
        Shell shell = new Shell(root);
        System.clearProperty(RAN);
        shell.ok("template", "deploy", template, "-cw", "w", "--dry-run");
        shell.ok("template", "deploy", template, "-cw", "w", "--explain");
        shell.ok("template", "build", template, "-o", root.resolve("copy.json"));
        assertThat(new Shell(shell.home(), "n\n", new Cancellation())
                        .run("template", "deploy", template, "-cw", "w")
                        .code())
                .isNotZero();
        assertThat(System.getProperty(RAN)).isNull();

        shell.ok("template", "deploy", template, "-ycw", "w");
        assertThat(System.clearProperty(RAN)).isNotNull();
        shell.ok("stream", "get", "Pipeline.P", "-w", "w");
        shell.ok("stream", "describe", "Pipeline.P", "-w", "w");
        shell.ok("stream", "materialize", "Pipeline.P", "-w", "w", "-o", root.resolve("p.csv"));
        shell.ok("workspace", "report", "-w", "w", "-o", root.resolve("report.html"));
        String session = """
                {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
                {"jsonrpc":"2.0","method":"notifications/initialized"}
                """ + call(1, "describe") + call(2, "get") + call(3, "explain");
        assertThat(new Shell(shell.home(), session, new Cancellation()).ok("mcp", "-w", "w"))
                .contains("SQL:")
                .doesNotContain("\"isError\":true", "\"error\"")
                .hasLineCount(4);
        assertThat(System.getProperty(RAN)).isNull();
    }
}
