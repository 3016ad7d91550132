package dev.edk.type;

import dev.edk.diagnostic.Code;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a datastream holds: a collection of rows under unique keys, or one value when there is no key. In flat output
 * the key shows under {@code keyName}, or under its own fields' names if it is a struct. A key without a name, such as
 * a position in a file, does not show.
 */
public record StreamType(Optional<Type> key, Optional<String> keyName, Type value) {
    public StreamType {
        if (key.isPresent()
                && (value.kind() != Kind.STRUCT
                        || value.nullable()
                        || value.fields().isEmpty())) {
            throw Code.TYPE_MISMATCH
                    .because(
                            "The rows of a collection must be structs with at least one column, and never null, but these are "
                                    + value + ".")
                    .error();
        }
    }

    public static StreamType single(Type value) {
        return new StreamType(Optional.empty(), Optional.empty(), value);
    }

    public static StreamType collection(Type key, Optional<String> keyName, Type row) {
        return new StreamType(Optional.of(key), keyName, row);
    }

    public boolean keyed() {
        return key.isPresent();
    }

    /** Whether the value is spread over columns. Any other value is one column, named "value". */
    public boolean compound() {
        return value.kind() == Kind.STRUCT
                && !value.nullable()
                && !value.fields().isEmpty();
    }

    public List<Field> columns() {
        return compound() ? value.fields() : List.of(new Field("value", value));
    }

    public StreamType withValue(Type other) {
        return new StreamType(key, keyName, other);
    }

    /** The type of the whole stream: a Dict for a collection. */
    public Type whole() {
        return key.map(type -> Type.dict(type, value)).orElse(value);
    }

    /** The columns that the key amounts to in flat output. */
    public List<Field> keyColumns() {
        if (key.isEmpty() || keyName.isEmpty()) {
            return List.of();
        }
        return keySpreads()
                ? key.get().fields().stream()
                        .map(field -> new Field(
                                field.name(), field.type().orNullIf(key.get().nullable())))
                        .toList()
                : List.of(new Field(keyName.get(), key.get()));
    }

    /** A struct that may be null spreads only if that shows: as null in a field that is otherwise never null. */
    public boolean keySpreads() {
        return key.filter(type -> type.kind() == Kind.STRUCT
                        && type.fields().stream()
                                .anyMatch(field ->
                                        !type.nullable() || !field.type().nullable()))
                .isPresent();
    }

    /** The key's columns, unless the row has them already, and then the row's. */
    public List<Field> flatColumns() {
        Set<String> own = columns().stream()
                .map(column -> column.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.toSet());
        return Stream.concat(
                        keyColumns().stream()
                                .filter(column -> !own.contains(column.name().toLowerCase(Locale.ROOT))),
                        columns().stream())
                .toList();
    }

    @Override
    public String toString() {
        return whole().toString();
    }
}
