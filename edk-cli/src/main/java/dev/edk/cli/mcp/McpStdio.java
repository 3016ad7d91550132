package dev.edk.cli.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.edk.cli.render.Terminal;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpStatelessServerHandler;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpStatelessServerTransport;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * JSON-RPC over standard input and output, a line at a time. The SDK's own transport stops at the first line that it cannot parse,
 * and drops the answers that are under way when the input ends.
 */
final class McpStdio implements McpStatelessServerTransport {
    private final ObjectMapper json = new ObjectMapper().enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);
    private @Nullable McpStatelessServerHandler handler;

    @Override
    public void setMcpHandler(McpStatelessServerHandler handler) {
        this.handler = handler;
    }

    @Override
    public Mono<Void> closeGracefully() {
        return Mono.empty();
    }

    /** Answers each line before it reads the next, until the input ends. */
    void serve(Terminal terminal) throws IOException {
        BufferedReader lines = new BufferedReader(new InputStreamReader(terminal.in(), UTF_8));
        for (String line = lines.readLine(); line != null; line = lines.readLine()) {
            Optional<JsonNode> answer = answer(line);
            if (answer.isPresent()) {
                terminal.print(answer.get() + "\n");
            }
        }
    }

    private Optional<JsonNode> answer(String line) {
        JsonNode message;
        try {
            message = json.readValue(line, JsonNode.class);
        } catch (JsonProcessingException e) {
            return Optional.of(
                    error(NullNode.instance, ErrorCodes.PARSE_ERROR, "Parse error: a line holds one JSON message."));
        }
        JsonNode id = message.path("id");
        boolean identified = id.isTextual() || id.isIntegralNumber();
        boolean named = message.path("method").isTextual();
        if (named ? id.isMissingNode() : message.has("result") || message.has("error")) {
            // Neither a notification nor a response is answered, and this server acts on none.
            return Optional.empty();
        }
        return Optional.of(
                named && identified && message.path("jsonrpc").asText().equals(McpSchema.JSONRPC_VERSION)
                        ? reply(id, message)
                        : error(
                                identified ? id : NullNode.instance,
                                ErrorCodes.INVALID_REQUEST,
                                "Invalid request: it is an object with \"jsonrpc\": \"2.0\", a method and an id."));
    }

    private JsonNode reply(JsonNode id, JsonNode message) {
        try {
            var request = new McpSchema.JSONRPCRequest(
                    message.path("method").asText(),
                    "request",
                    message.hasNonNull("params") ? json.convertValue(message.get("params"), Object.class) : Map.of());
            ObjectNode response = json.valueToTree(Objects.requireNonNull(handler)
                    .handleRequest(McpTransportContext.EMPTY, request)
                    .block());
            return response.set("id", id);
        } catch (McpError e) {
            return error(id, e.getJsonRpcError().code(), e.getJsonRpcError().message());
        } catch (RuntimeException e) {
            return error(
                    id,
                    e instanceof IllegalArgumentException ? ErrorCodes.INVALID_PARAMS : ErrorCodes.INTERNAL_ERROR,
                    String.valueOf(e.getMessage()));
        }
    }

    private JsonNode error(JsonNode id, int code, String message) {
        ObjectNode response = json.createObjectNode().put("jsonrpc", McpSchema.JSONRPC_VERSION);
        response.set("id", id);
        response.putObject("error").put("code", code).put("message", message);
        return response;
    }
}
