package dev.edk.internal.graph;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.ObjectWriter;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.datatype.jdk8.Jdk8Module;
import dev.edk.diagnostic.Limits;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;

/** Writes the parts of a graph as JSON. */
public final class GraphJson {
    private static final int DEEPEST = 4 * Limits.EXPRESSION_DEPTH + 2 * Limits.NESTING;

    public static final ObjectMapper MAPPER = JsonMapper.builder(new JsonFactoryBuilder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .build())
                    .streamWriteConstraints(StreamWriteConstraints.builder()
                            .maxNestingDepth(DEEPEST)
                            .build())
                    .build())
            .addModule(new Jdk8Module())
            .addModule(new SimpleModule().setSerializerModifier(new MeaningOnly()))
            // The order of an immutable map differs from one JVM to the next, and a fingerprint must not.
            .enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS)
            .enable(
                    DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
                    DeserializationFeature.FAIL_ON_TRAILING_TOKENS,
                    DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES,
                    DeserializationFeature.FAIL_ON_NULL_CREATOR_PROPERTIES)
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_ABSENT, JsonInclude.Include.ALWAYS))
            .build();

    private static final ObjectWriter CANONICAL = MAPPER.writer().withAttribute(MeaningOnly.class, true);

    private GraphJson() {}

    /** Has Jackson study these classes ahead of time. */
    public static void warmUp(List<Class<?>> parts) {
        parts.forEach(MAPPER::writerFor);
    }

    /** A part of a graph without its source positions, spellings and descriptions: equal text means equal meaning. */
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
}
