package dev.edk.type;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A flat column that came, went or changed its type. */
public record ColumnChange(String column, Optional<Type> before, Optional<Type> after) {
    /** Those that went, and then the others in their new order. */
    public static List<ColumnChange> between(StreamType before, StreamType after) {
        Map<String, Type> old = byName(before);
        Map<String, Type> now = byName(after);
        return Stream.concat(old.keySet().stream().filter(name -> !now.containsKey(name)), now.keySet().stream())
                .map(name ->
                        new ColumnChange(name, Optional.ofNullable(old.get(name)), Optional.ofNullable(now.get(name))))
                .filter(change -> !change.before().equals(change.after()))
                .toList();
    }

    private static Map<String, Type> byName(StreamType type) {
        Map<String, Type> columns = new LinkedHashMap<>();
        type.flatColumns().forEach(column -> columns.put(column.name(), column.type()));
        return columns;
    }
}
