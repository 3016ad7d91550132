package dev.edk.internal.value;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.edk.diagnostic.Limits;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON of values: Integers and Decimals as strings, dicts as lists of entries, variants as type and value. */
public final class ValueJson {
    /** Parses data: it refuses a repeated name, and takes the NaN and Infinity that some writers emit. */
    public static final JsonFactory FACTORY = new JsonFactoryBuilder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(2 * Limits.NESTING + 2)
                    .maxStringLength(Limits.ROW_LENGTH)
                    .build())
            .build();

    private ValueJson() {}

    public static String text(Type type, @Nullable Object value) {
        StringWriter text = new StringWriter();
        try (JsonGenerator out = FACTORY.createGenerator(text)) {
            write(out, type, value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    public static void write(JsonGenerator out, Type type, @Nullable Object value) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Double number && Double.isFinite(number)) {
            out.writeNumber(ScalarText.print(number));
        } else if (!type.kind().nested()) {
            out.writeString(ScalarText.print(value));
        } else if (type.kind().sequence()) {
            Type element = type.element();
            out.writeStartArray();
            for (Object each : Values.parts(value)) {
                write(out, element, each);
            }
            out.writeEndArray();
        } else {
            List<?> parts = Values.parts(value);
            List<Field> fields = type.kind() == Kind.STRUCT
                    ? type.fields()
                    : List.of(new Field("type", Type.STRING), new Field("value", type.field((String) parts.get(0))));
            out.writeStartObject();
            for (int i = 0; i < fields.size(); i++) {
                out.writeFieldName(fields.get(i).name());
                write(out, fields.get(i).type(), parts.get(i));
            }
            out.writeEndObject();
        }
    }

    /** Reads one value in its standard spelling, or throws {@link BadValue}. */
    public static @Nullable Object parse(Type type, String json) {
        return new JsonValueReader(type).parse(json);
    }

    /** Why a parser gave up, without its advice to programmers. */
    public static String reason(JsonProcessingException e) {
        return e.getOriginalMessage()
                .lines()
                .findFirst()
                .orElse("")
                .replaceFirst("\\s*(\\(start marker|\\(for \\w+ starting|: enable `|, from `).*", "");
    }
}
