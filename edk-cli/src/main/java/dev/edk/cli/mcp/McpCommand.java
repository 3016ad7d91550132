package dev.edk.cli.mcp;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.edk.cli.command.LeafCommand;
import dev.edk.cli.command.TimeConverter;
import dev.edk.cli.command.WorkspaceOption;
import dev.edk.cli.render.Envelope;
import dev.edk.cli.render.Outcome;
import dev.edk.cli.render.Resources;
import dev.edk.cli.render.Terminal;
import dev.edk.diagnostic.EdkException;
import dev.edk.engine.Settings;
import dev.edk.internal.read.CommitReader;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.spec.McpSchema;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code edk mcp}. */
@Command(description = "Serve a workspace to an assistant over stdio, by the Model Context Protocol.")
public final class McpCommand extends LeafCommand {
    @Mixin
    WorkspaceOption workspace;

    @Option(
            names = "--output-folder",
            paramLabel = "FOLDER",
            description = "The only place where `materialize` writes. Without it, that tool is not offered.")
    @Nullable
    Path folder;

    @Option(
            names = "--query-timeout",
            paramLabel = "TIME",
            converter = TimeConverter.class,
            description = "How long a query may run, as in 90s or 5m. Default: 60s.")
    Duration queryTimeout = Duration.ofMinutes(1);

    @Override
    public Outcome run(Terminal terminal) throws IOException {
        workspace.workspace(terminal).existing();
        Settings settings = workspace.settings();
        McpTools tools = new McpTools(
                () -> new CommitReader(workspace.workspace(terminal), settings),
                Optional.ofNullable(folder),
                settings.profile(),
                new TimeLimit(queryTimeout));
        McpStdio stdio = new McpStdio();
        var server = McpServer.sync(stdio)
                .serverInfo("edk", Resources.version())
                .jsonMapper(new JacksonMcpJsonMapper(new ObjectMapper()))
                .immediateExecution(true)
                .validateToolInputs(false);
        tools.offered()
                .forEach(tool -> server.toolCall(
                        McpSchema.Tool.builder(tool.name(), tool.schema())
                                .description(tool.description())
                                .build(),
                        (context, request) -> reply(tool, Objects.requireNonNullElse(request.arguments(), Map.of()))));
        server.build();
        stdio.serve(terminal);
        return Outcome.SILENT;
    }

    private static McpSchema.CallToolResult reply(McpTools.Tool tool, Map<String, Object> arguments) {
        var result = McpSchema.CallToolResult.builder();
        try {
            McpTools.Reply reply = tool.call(arguments);
            result.addTextContent(Envelope.of(reply.data(), List.of(), reply.warnings()))
                    .isError(false);
        } catch (EdkException e) {
            result.addTextContent(Envelope.of(null, e.diagnostics(), List.of())).isError(true);
        }
        return result.build();
    }
}
