package dev.edk.internal.graph;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonStreamContext;
import com.fasterxml.jackson.core.util.JsonGeneratorDelegate;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.Step;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;

/** Writes a part of a graph with each stream's name replaced by the place of its first mention. */
final class AnonymousStreams extends JsonGeneratorDelegate {
    private final Map<String, Integer> places = new HashMap<>(Map.of(Pipeline.NOTHING, 0));

    AnonymousStreams(JsonGenerator json) {
        super(json, false);
    }

    @Override
    public void writeString(String text) throws IOException {
        super.writeString(
                namesStream(getOutputContext()) ? "#" + places.computeIfAbsent(text, name -> places.size()) : text);
    }

    private static boolean namesStream(JsonStreamContext place) {
        Object owner = place.getCurrentValue();
        String field = String.valueOf(place.getCurrentName());
        if (owner instanceof StreamDefinition) {
            return field.equals("name") || field.equals("input");
        }
        if (owner instanceof Record || owner instanceof Node.StreamValue) {
            return field.equals("stream") || (owner instanceof Step && field.equals("source"));
        }
        JsonStreamContext outer = place.getParent();
        return outer != null && outer.getCurrentValue() instanceof Step && "streams".equals(outer.getCurrentName());
    }
}
