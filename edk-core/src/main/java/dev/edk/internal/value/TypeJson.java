package dev.edk.internal.value;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.Arrays;
import java.util.List;

/** Types in stored files: "Integer", {"Nullable": t}, {"Decimal": [9, 2]}, {"Dict": [k, v]}, {"Struct": {"a": t}}. */
public final class TypeJson {
    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private TypeJson() {}

    public static JsonNode write(Type type) {
        if (type.nullable()) {
            return tagged("Nullable", write(type.required()));
        }
        String label = type.kind().label();
        return switch (type.kind()) {
            case BOOLEAN, INTEGER, FLOAT, STRING, DATE, DATE_TIME -> NODES.textNode(label);
            case DECIMAL ->
                tagged(label, NODES.arrayNode().add(type.precision()).add(type.scale()));
            case ARRAY, SET -> tagged(label, write(type.element()));
            case DICT -> tagged(label, NODES.arrayNode().add(write(type.key())).add(write(type.value())));
            case STRUCT, VARIANT -> {
                ObjectNode fields = NODES.objectNode();
                type.fields().forEach(field -> fields.set(field.name(), write(field.type())));
                yield tagged(label, fields);
            }
        };
    }

    private static JsonNode tagged(String tag, JsonNode body) {
        return NODES.objectNode().set(tag, body);
    }

    public static Type read(JsonNode json) {
        String tag = json.isObject() && json.size() == 1 ? json.fieldNames().next() : json.asText();
        JsonNode body = json.path(tag);
        if (tag.equals("Nullable")) {
            return read(body).orNull();
        }
        Kind kind = Arrays.stream(Kind.values())
                .filter(each -> each.label().equals(tag))
                .findFirst()
                .orElseThrow(() -> Code.TYPE_MISMATCH.error(Text.shorten(json.toString(), 80) + " is not a type."));
        return switch (kind) {
            case BOOLEAN, INTEGER, FLOAT, STRING, DATE, DATE_TIME -> Type.plain(kind);
            case DECIMAL -> Type.decimal(body.path(0).asInt(-1), body.path(1).asInt(-1));
            case ARRAY -> Type.array(read(body));
            case SET -> Type.set(read(body));
            case DICT -> Type.dict(read(body.path(0)), read(body.path(1)));
            case STRUCT -> Type.struct(fields(body));
            case VARIANT -> Type.variant(fields(body));
        };
    }

    private static List<Field> fields(JsonNode body) {
        return body.properties().stream()
                .map(each -> new Field(each.getKey(), read(each.getValue())))
                .toList();
    }
}
