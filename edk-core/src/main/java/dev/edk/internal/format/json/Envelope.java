package dev.edk.internal.format.json;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonToken;
import dev.edk.internal.format.text.TextFile;
import dev.edk.internal.value.ValueJson;
import java.io.IOException;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Finds the rows of a JSON value that has other things around them. Nothing is held in memory. */
public final class Envelope {
    /** An object with more arrays than this uses its names as data, so further ones are not listed. */
    private static final int MOST_PLACES = 100;

    private Envelope() {}

    /** From the start of a value, moves to the start of the array at a pointer, if it has one. */
    static boolean enter(JsonParser in, String pointer) throws IOException {
        for (JsonPointer rest = JsonPointer.compile(pointer); !rest.matches(); rest = rest.tail()) {
            if (!in.currentToken().isStructStart() || !toMember(in, rest)) {
                return false;
            }
        }
        return in.currentToken() == JsonToken.START_ARRAY;
    }

    private static boolean toMember(JsonParser in, JsonPointer member) throws IOException {
        boolean array = in.currentToken() == JsonToken.START_ARRAY;
        for (int index = 0; !in.nextValue().isStructEnd(); index++) {
            if (array ? member.matchesElement(index) : member.matchesProperty(in.currentName())) {
                return true;
            }
            in.skipChildren();
        }
        return false;
    }

    /** Moves on to the end of the outermost value. */
    static void leave(JsonParser in) throws IOException {
        while (!in.getParsingContext().inRoot()) {
            in.nextToken();
        }
    }

    /** The pointers of the arrays of objects in a file that is one object, the longest first. */
    public static List<String> candidates(TextFile file) {
        Map<String, Long> lengths = new LinkedHashMap<>();
        try (JsonParser in = ValueJson.FACTORY.createParser(file.open())) {
            if (in.nextToken() != JsonToken.START_OBJECT) {
                return List.of();
            }
            while (!in.getParsingContext().inRoot()) {
                if (in.nextToken() == JsonToken.START_ARRAY) {
                    String pointer = in.getParsingContext().pathAsPointer().toString();
                    while (in.nextToken() != JsonToken.END_ARRAY) {
                        if (in.currentToken() == JsonToken.START_OBJECT && lengths.size() < MOST_PLACES) {
                            lengths.merge(pointer, 1L, Long::sum);
                        }
                        in.skipChildren();
                    }
                }
            }
            return in.nextToken() != null
                    ? List.of()
                    : lengths.entrySet().stream()
                            .sorted(Map.Entry.comparingByValue(Comparator.reverseOrder()))
                            .map(Map.Entry::getKey)
                            .toList();
        } catch (IOException reportedByTheReader) {
            return List.of();
        }
    }
}
