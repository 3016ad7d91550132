package dev.edk.internal.value;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.util.TokenBuffer;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads values of one type from JSON, strictly and without passing a number through a float. Not thread-safe. */
public final class JsonValueReader {
    /** Turns the text of a JSON string into a scalar. */
    public interface Scalars {
        @Nullable
        Object parse(Type type, String text);

        /** Reads a JSON number or boolean. */
        default @Nullable Object unquoted(Type type, String text) {
            return STANDARD.parse(type, text);
        }

        /** Reads a JSON number or boolean where the type is of another kind. */
        default @Nullable Object mismatched(Type type, String text) {
            throw type.kind() == Kind.STRING
                    ? new BadValue(text, "has no quotes, so it is not a String")
                    : ScalarText.notA(type, text);
        }

        /** The reader for the field at a path such as "address.zip". */
        default Scalars at(String path) {
            return this;
        }
    }

    private static final Scalars STANDARD = (type, text) -> ScalarText.parse(type, text, ZoneOffset.UTC);
    private static final int REMEMBERED_NAMES = 1000;

    private final Type type;
    private final Scalars scalars;
    private final List<JsonValueReader> parts = new ArrayList<>();
    private final List<String> headers = new ArrayList<>();
    private final Map<String, Integer> exact = new HashMap<>();
    private final Map<String, Integer> positions = new LinkedHashMap<>();
    private final Map<String, Integer> former = new HashMap<>();
    private final BitSet met = new BitSet();

    public JsonValueReader(Type type) {
        this(type, Map.of(), "", STANDARD);
    }

    /** {@code renamed} maps the path of a field, as in "address.zip", to its name in the file. */
    public JsonValueReader(Type type, Map<String, String> renamed, String path, Scalars scalars) {
        this.type = type;
        this.scalars = scalars.at(path.endsWith(".") ? path.substring(0, path.length() - 1) : path);
        for (Field field : type.fields()) {
            String inner = type.kind().sequence() ? path : path + field.name() + ".";
            parts.add(new JsonValueReader(field.type(), renamed, inner, scalars));
            String header =
                    type.kind() == Kind.STRUCT ? renamed.getOrDefault(path + field.name(), field.name()) : field.name();
            exact.put(header, headers.size());
            headers.add(header);
        }
    }

    /** Lets an object have a field of this struct under a former name. It counts as a loose match does. */
    public JsonValueReader withFormerNames(Map<String, ColumnHistory> histories) {
        type.names().stream()
                .filter(histories::containsKey)
                .forEach(field -> requireNonNull(histories.get(field))
                        .formerly()
                        .forEach(name -> former.putIfAbsent(Headers.loose(name), type.indexOf(field))));
        return this;
    }

    /** The fields of this struct that no object read so far has had. */
    public List<String> neverMet() {
        return IntStream.range(0, headers.size())
                .filter(i -> !met.get(i))
                .mapToObj(headers::get)
                .toList();
    }

    /** Refuses a name that some object had and its struct lacks, which would be lost. */
    public void refuseUnknownNames() {
        positions.forEach((name, index) -> {
            if (index < 0) {
                throw new BadValue(name, "is not one of the fields " + Text.quoteAll(headers));
            }
        });
        parts.forEach(JsonValueReader::refuseUnknownNames);
    }

    public Set<String> namesFound() {
        return Collections.unmodifiableSet(positions.keySet());
    }

    /** Reads a text that holds exactly one value. */
    public @Nullable Object parse(String json) {
        try (JsonParser in = ValueJson.FACTORY.createParser(json)) {
            in.nextToken();
            Object value = read(in);
            if (in.nextToken() != null) {
                throw ScalarText.notA(type, json);
            }
            return value;
        } catch (JsonProcessingException e) {
            throw new BadValue(json, "is not valid JSON: " + ValueJson.reason(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Reads the value whose first token is the current one, and stops on its last. */
    public @Nullable Object read(JsonParser in) throws IOException {
        JsonToken token = in.currentToken();
        if (token == null || token == JsonToken.VALUE_NULL) {
            return Values.canonical(type, null);
        }
        if (!type.kind().nested()) {
            return scalar(in, token);
        }
        if (token == JsonToken.START_ARRAY && type.kind().sequence()) {
            List<@Nullable Object> elements = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_ARRAY) {
                elements.add(type.kind() == Kind.DICT ? entry(in) : parts.get(0).read(in));
            }
            return Values.arrange(type, elements);
        }
        if (token != JsonToken.START_OBJECT || type.kind() == Kind.ARRAY || type.kind() == Kind.SET) {
            throw ScalarText.notA(type, in.getText());
        }
        if (type.kind() == Kind.DICT) {
            List<@Nullable Object> entries = new ArrayList<>();
            while (in.nextToken() != JsonToken.END_OBJECT) {
                entries.add(member(in));
            }
            return Values.arrange(type, entries);
        }
        return type.kind() == Kind.STRUCT ? struct(in) : variant(in);
    }

    /** Reads one {"key": k, "value": v} of this dict. */
    public List<@Nullable Object> entry(JsonParser in) throws IOException {
        if (in.currentToken() != JsonToken.START_OBJECT) {
            throw new BadValue(in.getText(), "is not an entry with a key and a value");
        }
        return struct(in);
    }

    /** Reads one "k": v of this dict, from its name on. */
    public List<@Nullable Object> member(JsonParser in) throws IOException {
        Object key = type.key().kind().nested()
                ? parts.get(0).parse(in.currentName())
                : scalars.parse(type.key(), in.currentName());
        in.nextToken();
        return Values.tuple(key, parts.get(1).read(in));
    }

    private @Nullable Object scalar(JsonParser in, JsonToken token) throws IOException {
        if (token == JsonToken.VALUE_STRING) {
            return scalars.parse(type, in.getText());
        }
        if (token.isNumeric() ? type.kind().number() : token.isBoolean() && type.kind() == Kind.BOOLEAN) {
            return scalars.unquoted(type, in.getText());
        }
        if (!token.isScalarValue()) {
            throw ScalarText.notA(type, in.getText());
        }
        return scalars.mismatched(type, in.getText());
    }

    private List<@Nullable Object> struct(JsonParser in) throws IOException {
        int size = parts.size();
        @Nullable Object[] values = new Object[size];
        @Nullable String[] from = new String[size];
        Map<Integer, BadValue> unsettled = new TreeMap<>();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            int index = position(name);
            var outer = in.getParsingContext();
            in.nextToken();
            if (index < 0 || headers.get(index).equals(from[index])) {
                in.skipChildren();
                continue;
            }
            boolean isExact = headers.get(index).equals(name);
            String earlier = from[index];
            from[index] = name;
            met.set(index);
            try {
                values[index] = parts.get(index).read(in);
                if (isExact) {
                    unsettled.remove(index);
                } else if (earlier != null) {
                    unsettled.put(
                            index,
                            new BadValue("", "is given twice, as " + Text.quoteAll(List.of(earlier, name)))
                                    .in(headers.get(index)));
                }
            } catch (BadValue e) {
                if (isExact) {
                    throw e.in(name);
                }
                // A loose match counts only if no exact one follows.
                unsettled.put(index, e.in(name));
                while (in.getParsingContext().getNestingDepth() > outer.getNestingDepth()) {
                    in.nextToken();
                }
            }
        }
        if (!unsettled.isEmpty()) {
            throw unsettled.values().iterator().next();
        }
        for (int i = 0; i < size; i++) {
            if (from[i] == null && !parts.get(i).type.nullable()) {
                throw new BadValue("", "is missing; the names found are " + Text.quoteAll(namesFound()))
                        .in(headers.get(i));
            }
        }
        return Values.tuple(values);
    }

    private int position(String name) {
        Integer known = positions.get(name);
        if (known != null) {
            return known;
        }
        String loose = Headers.loose(name);
        int found = exact.containsKey(name)
                ? exact.get(name)
                : IntStream.range(0, headers.size())
                        .filter(i -> Headers.loose(headers.get(i)).equals(loose))
                        .findFirst()
                        .orElse(former.getOrDefault(loose, -1));
        if (positions.size() < REMEMBERED_NAMES) {
            positions.put(name, found);
        }
        return found;
    }

    private List<@Nullable Object> variant(JsonParser in) throws IOException {
        String tag = "";
        // The value may come before the type that says how to read it.
        try (TokenBuffer payload = new TokenBuffer(in)) {
            for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
                in.nextToken();
                if (name.equals("type")) {
                    tag = in.getText();
                }
                // Parquet has a field for each case, all null but one.
                boolean holds =
                        name.equals("value") || (name.startsWith("as_") && in.currentToken() != JsonToken.VALUE_NULL);
                if (holds) {
                    payload.copyCurrentStructure(in);
                } else {
                    in.skipChildren();
                }
            }
            Integer index = exact.get(tag);
            if (index == null) {
                throw new BadValue(tag, "is not one of the cases " + Text.quoteAll(headers)).in("type");
            }
            try (JsonParser value = payload.asParser()) {
                value.nextToken();
                return Values.tuple(
                        tag,
                        type.field(tag).equals(Type.struct())
                                ? List.of()
                                : parts.get(index).read(value));
            }
        }
    }
}
