package dev.edk.internal.template;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.graph.Provenance;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.GraphJson;
import dev.edk.internal.graph.ImmutablePipeline;
import dev.edk.internal.graph.Secrets;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.step.join.JoinStep;
import dev.edk.internal.step.row.FilterStep;
import dev.edk.internal.step.summary.AggregateStep;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A graph as template.json. {@code base} leads from that file's folder to where the template's relative paths start. */
public record TemplateJson(Graph graph, String base, Provenance provenance) {
    public static final int FORMAT_VERSION = 2;

    private record Document(
            int formatVersion,
            String base,
            Optional<Provenance> provenance,
            List<StreamDefinition> streams,
            List<SinkDefinition> sinks,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> hidden,
            @JsonInclude(JsonInclude.Include.NON_DEFAULT) boolean snakeCase) {}

    public TemplateJson(Graph graph, String base) {
        this(graph, base, Provenance.UNKNOWN);
    }

    /**
     * Has Jackson study ahead of time the parts that most graphs have. None may lead to an enum of operators: those initialise other
     * classes in turn, which could deadlock with the thread that builds the graph.
     */
    public static void warmUp() {
        GraphJson.warmUp(List.of(
                ImmutablePipeline.class,
                AggregateStep.class,
                FilterStep.class,
                ImmutableNode.Variable.class,
                ImmutableNode.Literal.class,
                ImmutableNode.Call.class,
                ImmutableNode.Struct.class,
                JoinStep.class));
    }

    public String text() {
        List<String> hidden = graph.secrets().values();
        Document document = new Document(
                FORMAT_VERSION, base, provenance.ifKnown(), graph.streams(), graph.sinks(), hidden, graph.snakeCase());
        try {
            return GraphJson.MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(document) + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static TemplateJson read(Path file) {
        Location place = new Location(file.toString(), 0);
        try (InputStream in = Files.newInputStream(file)) {
            return of(Kinds.READER.readTree(in));
        } catch (JsonProcessingException e) {
            throw Code.INVALID_TEMPLATE
                    .because("This is not valid JSON: " + e.getOriginalMessage())
                    .at(new Location(
                            file.toString(),
                            e.getLocation() == null ? 0 : e.getLocation().getLineNr()))
                    .error();
        } catch (CharConversionException e) {
            throw Code.INVALID_TEMPLATE.because("This is not text.").at(place).error();
        } catch (IOException e) {
            throw EdkException.io("read " + file, e);
        } catch (EdkException e) {
            throw e.at(place);
        }
    }

    private static TemplateJson of(JsonNode json) {
        int version = json.path("formatVersion").asInt(0);
        if (version > FORMAT_VERSION) {
            throw Code.NEWER_FORMAT.error(
                    "This template has format " + version + ", and this EDK reads up to " + FORMAT_VERSION + ".");
        }
        if (version < 1 || !json.path("streams").isArray()) {
            throw Code.INVALID_TEMPLATE.error("This is not a template: it needs \"formatVersion\" and \"streams\".");
        }
        Problems problems = new Problems();
        List<StreamDefinition> streams = new ArrayList<>();
        List<SinkDefinition> sinks = new ArrayList<>();
        (version == 1 ? Format1Migration.migrated(json) : json)
                .path("streams")
                .forEach(each -> problems.attempt(() -> streams.add(part(each, StreamDefinition.class))));
        json.path("sinks").forEach(each -> problems.attempt(() -> sinks.add(part(each, Kinds.sinkOf(each)))));
        problems.throwIfAny();
        List<String> hidden = new ArrayList<>();
        json.path("hidden").forEach(each -> hidden.add(each.asText()));
        return new TemplateJson(
                new Graph(
                        streams,
                        sinks,
                        new Secrets(hidden),
                        json.path("snakeCase").asBoolean()),
                json.path("base").asText("."),
                json.has("provenance") ? part(json.get("provenance"), Provenance.class) : Provenance.UNKNOWN);
    }

    private static <T> T part(JsonNode json, Class<T> kind) {
        if (!json.isObject()) {
            throw Code.INVALID_TEMPLATE.error("A stream or a sink must be a JSON object.");
        }
        try {
            return Kinds.READER.treeToValue(json, kind);
        } catch (JsonProcessingException e) {
            EdkException error = e.getCause() instanceof EdkException known
                    ? known
                    : Code.INVALID_TEMPLATE.error("This definition is malformed: "
                            + e.getOriginalMessage()
                                    .lines()
                                    .findFirst()
                                    .orElse("")
                                    .replaceAll("(dev\\.edk|java)\\.([a-z]+\\.)+(Immutable)?", ""));
            Location place =
                    json.path("at").isTextual() ? Location.parse(json.path("at").asText()) : Location.UNKNOWN;
            throw error.at(place).map(each -> each.inStream(json.path("name").asText("A stream")));
        }
    }

    /** The template that a commit was built from. */
    public static Graph graphOf(Workspace workspace, Commit commit) {
        if (commit.template().isEmpty()) {
            return new Graph(List.of(), List.of());
        }
        return read(workspace.data().path(commit.template().get().file())).graph();
    }
}
