package dev.edk.delta;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.delta.kernel.internal.types.DataTypeJsonSerDe;
import io.delta.kernel.types.StructType;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Optional;

/** Puts types that Delta Kernel knows in the place of those that Spark has logged beside them. */
final class DeltaSchema {
    /** The key, in a field's metadata, of a type that became binary, which no declared type holds. */
    static final String UNKNOWN_TYPE = "edk.unknownType";

    private DeltaSchema() {}

    /** Empty if the schema needs no change. */
    static Optional<StructType> withKnownTypes(String schema) {
        try {
            JsonNode logged = DeltaCommit.JSON.readTree(schema);
            JsonNode known = logged.deepCopy();
            known.path("fields").forEach(DeltaSchema::replaceWithin);
            return Optional.of(known)
                    .filter(changed -> !changed.equals(logged))
                    .map(changed -> DataTypeJsonSerDe.deserializeStructType(changed.toString()));
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** In a field, an array or a map. No file holds a column of the type void, so it is null under any type. */
    private static void replaceWithin(JsonNode holder) {
        for (String place : holder.has("name") ? List.of("type") : List.of("elementType", "keyType", "valueType")) {
            if (holder.path(place).has("sqlType")) {
                ((ObjectNode) holder).set(place, holder.path(place).get("sqlType"));
            }
            JsonNode type = holder.path(place);
            if (type.isObject()) {
                type.path("fields").forEach(DeltaSchema::replaceWithin);
                replaceWithin(type);
            } else if (type.asText().matches("void|null|(var)?char\\(\\d+\\)")) {
                ((ObjectNode) holder).put(place, "string");
            } else if (type.asText().matches("interval.*|time(\\(\\d\\))?")) {
                ((ObjectNode) holder).put(place, "binary");
                if (holder.get("metadata") instanceof ObjectNode metadata) {
                    metadata.put(UNKNOWN_TYPE, type.asText());
                }
            }
        }
    }
}
