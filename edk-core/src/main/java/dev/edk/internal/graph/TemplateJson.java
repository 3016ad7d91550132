package dev.edk.internal.graph;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Limits;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Problems;
import dev.edk.graph.Provenance;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.ImmutableStep;
import dev.edk.internal.graph.step.Step;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** A graph as template.json. {@code base} leads from that file's folder to where the template's relative paths start. */
public record TemplateJson(Graph graph, String base, Provenance provenance) {
    public static final int FORMAT_VERSION = 2;

    private static final int DEEPEST = 4 * Limits.EXPRESSION_DEPTH + 2 * Limits.NESTING;
    private static final ObjectMapper MAPPER = JsonMapper.builder(new JsonFactoryBuilder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .build())
                    .streamWriteConstraints(StreamWriteConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .build())
                    .build())
            .addModule(new Jdk8Module())
            // The order of an immutable map differs from one JVM to the next, and a fingerprint must not.
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .enable(
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                    DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_ABSENT, JsonInclude.Include.ALWAYS))
            .build();

    @JsonIgnoreProperties({"at", "descriptions", "purpose"})
    private interface Unplaced {}

    private static final ObjectMapper CANONICAL = MAPPER.copy()
            .addMixIn(Node.class, Unplaced.class)
            .addMixIn(Step.class, Unplaced.class)
            .addMixIn(StreamDefinition.class, Unplaced.class)
            .addMixIn(Sink.class, Unplaced.class);

    private record Document(
            int formatVersion,
            String base,
            Optional<Provenance> provenance,
            List<StreamDefinition> streams,
            List<Sink> sinks,
            @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> hidden) {}

    public TemplateJson(Graph graph, String base) {
        this(graph, base, Provenance.UNKNOWN);
    }

    /**
     * Has Jackson study ahead of time the parts that most graphs have. None may lead to an enum of operators: those initialise other
     * classes in turn, which could deadlock with the thread that builds the graph.
     */
    public static void warmUp() {
        for (ObjectMapper mapper : List.of(CANONICAL, MAPPER)) {
            List.of(
                            ImmutableStreamDefinition.Pipeline.class,
                            ImmutableStep.Aggregate.class,
                            ImmutableStep.Filter.class,
                            ImmutableStep.Join.class,
                            ImmutableNode.Variable.class,
                            ImmutableNode.Literal.class,
                            ImmutableNode.Call.class,
                            ImmutableNode.Struct.class)
                    .forEach(mapper::writerFor);
        }
    }

    /** A part of a graph without its source positions and descriptions: equal text means equal meaning. */
    public static String canonical(Object part) {
        try {
            return CANONICAL.writeValueAsString(part);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** As {@link #canonical}, but with a number in place of each stream's name, so that renaming a stream changes nothing. */
    public static String anonymous(Object part) {
        StringWriter text = new StringWriter();
        try (JsonGenerator json = new AnonymousStreams(CANONICAL.createGenerator(text))) {
            CANONICAL.writeValue(json, part);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    public String text() {
        try {
            return MAPPER.writerWithDefaultPrettyPrinter()
                            .writeValueAsString(new Document(
                                    FORMAT_VERSION,
                                    base,
                                    provenance.ifKnown(),
                                    graph.streams(),
                                    graph.sinks(),
                                    graph.secrets().values()))
                    + "\n";
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static TemplateJson read(Path file) {
        Location place = new Location(file.toString(), 0);
        try (InputStream in = Files.newInputStream(file)) {
            return of(MAPPER.readTree(in));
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
            throw Code.NEWER_FORMAT
                    .because("This template has format " + version + ", and this EDK reads up to " + FORMAT_VERSION
                            + ".")
                    .error();
        }
        if (version < 1 || !json.path("streams").isArray()) {
            throw Code.INVALID_TEMPLATE
                    .because("This is not a template: it needs \"formatVersion\" and \"streams\".")
                    .error();
        }
        Problems problems = new Problems();
        List<StreamDefinition> streams = new ArrayList<>();
        List<Sink> sinks = new ArrayList<>();
        (version == 1 ? FirstFormat.migrated(json) : json)
                .path("streams")
                .forEach(each -> problems.attempt(() -> streams.add(part(each, StreamDefinition.class))));
        json.path("sinks").forEach(each -> problems.attempt(() -> sinks.add(part(each, Sink.class))));
        problems.throwIfAny();
        List<String> hidden = new ArrayList<>();
        json.path("hidden").forEach(each -> hidden.add(each.asText()));
        return new TemplateJson(
                new Graph(streams, sinks, new Secrets(hidden)),
                json.path("base").asText("."),
                json.has("provenance") ? part(json.get("provenance"), Provenance.class) : Provenance.UNKNOWN);
    }

    private static <T> T part(JsonNode json, Class<T> kind) {
        if (!json.isObject()) {
            throw Code.INVALID_TEMPLATE
                    .because("A stream or a sink must be a JSON object.")
                    .error();
        }
        try {
            return MAPPER.treeToValue(json, kind);
        } catch (JsonProcessingException e) {
            EdkException error = e.getCause() instanceof EdkException known
                    ? known
                    : Code.INVALID_TEMPLATE
                            .because("This definition is malformed: "
                                    + e.getOriginalMessage()
                                            .lines()
                                            .findFirst()
                                            .orElse("")
                                            .replaceAll("(dev\\.edk|java)\\.([a-z]+\\.)+(Immutable)?", ""))
                            .error();
            Location place =
                    json.path("at").isTextual() ? Location.parse(json.path("at").asText()) : Location.UNKNOWN;
            throw error.at(place).map(each -> each.inStream(json.path("name").asText("A stream")));
        }
    }
}
