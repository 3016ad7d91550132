package dev.edk.internal.export;

import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.text.Text;
import dev.edk.type.ColumnChange;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A stream's type as people read it: a line for each column. */
public final class TypeTable {
    private TypeTable() {}

    /** As in "Decimal(12, 2) or null". */
    public static String label(Type type) {
        String fields = type.fields().stream()
                .map(field -> field.name() + ": " + label(field.type()))
                .collect(Collectors.joining(", ", "{", "}"));
        String label =
                switch (type.kind()) {
                    case BOOLEAN, INTEGER, FLOAT, STRING, DATE, DATE_TIME ->
                        type.kind().label();
                    case DECIMAL -> "Decimal(" + type.precision() + ", " + type.scale() + ")";
                    case ARRAY, SET, DICT ->
                        type.fields().stream()
                                .map(field -> label(field.type()))
                                .collect(Collectors.joining(", ", type.kind().label() + "<", ">"));
                    case STRUCT -> fields;
                    case VARIANT -> "Variant" + fields;
                };
        return type.nullable() ? label + " or null" : label;
    }

    public static List<String> lines(StreamType type) {
        return lines(type, Map.of());
    }

    /** Each flat column's name and type, whether it holds the key, and its description. */
    public static List<String> lines(StreamType type, Map<String, String> descriptions) {
        List<String> key = type.flatKey();
        List<List<String>> rows = new ArrayList<>();
        for (Field column : type.flatColumns()) {
            String name = column.name();
            String description = descriptions.getOrDefault(name, "");
            rows.add(
                    key.isEmpty()
                            ? List.of(name, label(column.type()), description)
                            : List.of(name, label(column.type()), key.contains(name) ? "key" : "", description));
        }
        return aligned(rows);
    }

    /** The columns that came (+), went (-) or changed (~), and any change of the key or of their order. */
    public static List<String> changes(StreamType before, StreamType after) {
        List<String> lines = new ArrayList<>(aligned(ColumnChange.between(before, after).stream()
                .map(change -> List.of(
                        (change.before().isEmpty() ? "+ " : change.after().isEmpty() ? "- " : "~ ") + change.column(),
                        Stream.concat(change.before().stream(), change.after().stream())
                                .map(TypeTable::label)
                                .collect(Collectors.joining(" → "))))
                .toList()));
        if (!key(before).equals(key(after))) {
            lines.add(Text.printable("key: " + key(before) + " → " + key(after)));
        } else if (lines.isEmpty() && !before.whole().equals(after.whole())) {
            lines.add("its columns are arranged otherwise");
        }
        return lines;
    }

    private static String key(StreamType type) {
        return type.key()
                .map(key -> type.flatKey().isEmpty()
                        ? key.equals(Type.INTEGER)
                                ? "row number"
                                : key.equals(StreamDefinition.FILE_AND_ROW) ? "file and row number" : label(key)
                        : String.join(", ", type.flatKey()))
                .orElse("none");
    }

    private static List<String> aligned(List<List<String>> rows) {
        if (rows.isEmpty()) {
            return List.of();
        }
        List<String> noHeader = Collections.nCopies(rows.get(0).size(), "");
        return TextTable.of(Stream.concat(Stream.of(noHeader), rows.stream()).toList(), Set.of())
                .lines()
                .skip(2)
                .toList();
    }
}
