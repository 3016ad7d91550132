package dev.edk.internal.template;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.stream.IntStream;

/** Brings the JSON of a format 1 template up to date. */
final class Format1Migration {
    /** A regression had no others, and later steps are typed by these. */
    private static final List<String> REGRESSION_FIELDS =
            List.of("intercept", "coefficients", "standardErrors", "rSquared", "n");

    private Format1Migration() {}

    static JsonNode migrated(JsonNode json) {
        if (json instanceof ArrayNode items) {
            IntStream.range(0, items.size()).forEach(i -> items.set(i, migrated(items.get(i))));
        } else if (json instanceof ObjectNode object) {
            boolean over = object.path("node").asText().equals("ImmutableNode$Over");
            JsonNode inner = over ? object.path("function") : object;
            if (inner.path("node").asText().equals("ImmutableNode$Aggregate")
                    && inner.path("function").asText().equals("LINEAR_REGRESSION")) {
                ((ObjectNode) inner).properties().forEach(field -> field.setValue(migrated(field.getValue())));
                return withFirstFields(object);
            }
            object.properties().forEach(field -> field.setValue(migrated(field.getValue())));
        }
        return json;
    }

    private static JsonNode withFirstFields(ObjectNode fit) {
        ObjectNode struct = fit.objectNode().put("node", "ImmutableNode$Struct");
        for (String name : REGRESSION_FIELDS) {
            struct.withArrayProperty("names").add(name);
            struct.withArrayProperty("values")
                    .addObject()
                    .put("node", "ImmutableNode$Get")
                    .put("field", name)
                    .set("struct", fit);
        }
        return struct;
    }
}
