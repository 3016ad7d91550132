package dev.edk.internal.value;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import dev.edk.diagnostic.Code;
import dev.edk.type.Type;
import org.jspecify.annotations.Nullable;

/** A value with its type, in the canonical form of {@link Values}. */
public record Constant(Type type, @Nullable Object value) {
    public Constant {
        try {
            value = Values.canonical(type, value);
        } catch (BadValue e) {
            throw e.as(Code.TYPE_MISMATCH).error();
        }
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Constant fromJson(JsonNode json) {
        Type type = TypeJson.read(json.path("type"));
        try {
            return new Constant(type, ValueJson.parse(type, json.path("value").toString()));
        } catch (BadValue e) {
            throw e.as(Code.TYPE_MISMATCH).error();
        }
    }

    @JsonValue
    JsonNode toJson() {
        ObjectNode json = JsonNodeFactory.instance.objectNode();
        json.set("type", TypeJson.write(type));
        return json.putRawValue("value", new RawValue(toString()));
    }

    @Override
    public String toString() {
        return ValueJson.text(type, value);
    }
}
