package dev.edk.tests.cli;

import static dev.edk.tests.Sandbox.*;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.edk.deploy.Cancellation;
import dev.edk.deploy.Edk;
import dev.edk.dsl.*;
import dev.edk.dsl.Aggregations;
import dev.edk.dsl.Schema;
import dev.edk.dsl.Template;
import io.modelcontextprotocol.client.McpClient;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.client.transport.ServerParameters;
import io.modelcontextprotocol.client.transport.StdioClientTransport;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code edk mcp} in a process of its own, through the SDK's client. */
class McpTest {
    @Schema
    record Note(long n) {}

    @TempDir
    Path folder;

    private McpSyncClient client;

    private void start(String... flags) {
        var notes = source(
                "Notes",
                NoteFields.TYPE,
                LongStream.range(0, 50).mapToObj(Note::new).toList());
        Edk.open(folder.resolve("workspaces/w"))
                .deploy(Template.of(from("Total", notes).aggregate(f -> Aggregations.Sum(f.n))), folder);
        ServerParameters server = ServerParameters.builder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString())
                .args(Stream.concat(Stream.of("dev.edk.cli.Main", "mcp", "-w", "w"), Stream.of(flags))
                        .toList())
                .env(Map.of("EDK_HOME", folder.toString(), "CLASSPATH", System.getProperty("java.class.path")))
                .build();
        client = McpClient.sync(new StdioClientTransport(server, new JacksonMcpJsonMapper(new ObjectMapper())))
                .requestTimeout(Duration.ofMinutes(1))
                .initializationTimeout(Duration.ofMinutes(1))
                .build();
        client.initialize();
    }

    @AfterEach
    void stop() {
        if (client != null) {
            client.closeGracefully();
        }
    }

    @Test
    void everyLineIsAnsweredInOrderAndTheServerEndsWithItsInput() throws IOException {
        String input = """

                not json
                {"jsonrpc":"2.0","id":1,"method":"ping"} and more
                [1]
                null
                {"jsonrpc":"2.0","id":2}
                {"jsonrpc":"2.0","method":"notifications/initialized"}
                {"jsonrpc":"2.0","id":3,"result":{}}
                {"jsonrpc":"2.0","id":4,"method":"nothing"}
                {"jsonrpc":"2.0","id":5,"method":"tools/call","params":7}
                {"jsonrpc":"2.0","id":6,"method":"tools/call"}
                {"jsonrpc":"2.0","id":"é","method":"ping"}\r
                {"jsonrpc":"2.0","id":8,"method":"tools/call","params":{"name":"list"}}""";
        Shell shell = new Shell(folder, input, new Cancellation());
        shell.ok("workspace", "create", "w");
        List<String> answers = new ArrayList<>();
        for (String line : shell.ok("mcp", "-w", "w").lines().toList()) {
            JsonNode answer = new ObjectMapper().readTree(line);
            answers.add(answer.get("id").asText() + " " + (answer.has("result") ? "result" : answer.at("/error/code")));
        }
        assertThat(answers)
                .containsExactly(
                        "null -32700",
                        "null -32700",
                        "null -32700",
                        "null -32600",
                        "null -32600",
                        "2 -32600",
                        "4 -32601",
                        "5 -32602",
                        "6 -32602",
                        "é result",
                        "8 result");
    }

    private String call(String tool, Map<String, Object> arguments) {
        McpSchema.CallToolResult result = client.callTool(
                McpSchema.CallToolRequest.builder(tool).arguments(arguments).build());
        return (result.isError() ? "failed " : "")
                + ((McpSchema.TextContent) result.content().get(0))
                        .text()
                        .replace("\\", "")
                        .replace("\"", "");
    }

    @Test
    void servesAWorkspaceAndWritesOnlyWithinItsFolder() throws IOException {
        Path out = Files.createDirectories(folder.resolve("out"));
        Files.createSymbolicLink(out.resolve("link"), folder);
        start("--output-folder", out.toString());
        assertThat(call("list", Map.of())).contains("name:Pipeline.Total");
        assertThat(call("describe", Map.of("stream", "Pipeline.Total"))).contains("name:n,value:50");
        assertThat(call("get", Map.of("stream", "Writeable.Notes", "limit", 1)))
                .contains("{rows:[{key:0,value:{n:0}}],totalRows:50,truncated:true}");
        assertThat(call("get", Map.of("stream", "Writeable.Notes", "limit", 1001)))
                .startsWith("failed");
        assertThat(call("get", Map.of("stream", "Writeable.Notes", "limt", 1)))
                .startsWith("failed")
                .contains("Did you mean limit?");
        assertThat(call("explain", Map.of("stream", "Pipeline.Total"))).contains("aggregate Sum(n)", "SELECT");
        assertThat(call("manifest", Map.of("operator", "Median"))).contains("whole group");
        assertThat(call("error_lookup", Map.of("code", "FAN_OUT"))).contains("exitCode:3");
        call("materialize", Map.of("stream", "Pipeline.Total", "file", "sub/total.csv"));
        assertThat(out.resolve("sub/total.csv")).hasContent("value\n1225\n");
        for (String file : List.of(
                "sub/total.csv", "../total.csv", folder.resolve("total.csv").toString(), "link/total.csv")) {
            assertThat(call("materialize", Map.of("stream", "Pipeline.Total", "file", file)))
                    .startsWith("failed");
        }
        assertThat(folder.resolve("total.csv")).doesNotExist();
    }

    @Test
    void whatAProfileLeavesOutLooksUnknown() throws IOException {
        start(
                "--profile",
                Files.writeString(
                                folder.resolve("profile.json"),
                                "{\"tools\": [\"manifest\", \"explain\"], \"operators\": [\"Mean\"]}")
                        .toString());
        assertThat(client.listTools().tools())
                .extracting(McpSchema.Tool::name)
                .containsExactlyInAnyOrder("manifest", "explain");
        assertThatThrownBy(() -> call("get", Map.of("stream", "Pipeline.Total")))
                .hasMessageContaining("Unknown tool");
        assertThat(call("manifest", Map.of())).contains("name:Mean").doesNotContain("name:Sum");
        assertThat(call("manifest", Map.of("operator", "Sum"))).contains("There is no operator Sum");
        assertThat(call("explain", Map.of("stream", "Pipeline.Total")))
                .startsWith("failed")
                .doesNotContain("Sum");
    }
}
