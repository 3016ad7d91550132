package dev.edk.testkit;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.read.RowDecoding;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Headers;
import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.KeyPart;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Records as the entries of a pipeline. A record has the columns of flat output, and so any key that shows there. */
record StandIn(String name, StreamType stream, Type record) {
    /** The rows are encoded records. */
    List<List<@Nullable Object>> entries(List<@Nullable Object> rows) {
        if (!stream.keyed()) {
            throw mismatch(name + " is one value, " + stream + ".");
        }
        List<Field> columns = stream.flatColumns();
        List<List<Integer>> components =
                Headers.candidates(columns.stream().map(Field::name).toList(), record.names());
        List<String> missing = IntStream.range(0, columns.size())
                .filter(i ->
                        components.get(i).isEmpty() && !columns.get(i).type().nullable())
                .mapToObj(i -> columns.get(i).name() + " (" + columns.get(i).type() + ")")
                .toList();
        if (!missing.isEmpty()) {
            throw Code.MISSING_COLUMN.error(
                    "The records for " + name + " lack " + String.join(", ", missing) + ".",
                    "Add these to the record. Only a column that may be null can be left out.");
        }
        for (int i = 0; i < record.fields().size(); i++) {
            check(record.fields().get(i), components.indexOf(List.of(i)), columns);
        }
        return IntStream.range(0, rows.size())
                .mapToObj(position -> {
                    List<?> given = Values.parts(rows.get(position));
                    Map<String, @Nullable Object> cells = new HashMap<>();
                    IntStream.range(0, columns.size())
                            .filter(i -> !components.get(i).isEmpty())
                            .forEach(i -> cells.put(
                                    columns.get(i).name(),
                                    given.get(components.get(i).get(0))));
                    return Values.tuple(
                            key(stream.key().orElseThrow(), List.of(), cells, position),
                            Arrays.asList(stream.value().names().stream()
                                    .map(cells::get)
                                    .toArray()));
                })
                .toList();
    }

    private void check(Field component, int column, List<Field> columns) {
        if (column < 0) {
            throw RowDecoding.unknownColumn(
                    name, component.name(), columns.stream().map(Field::name).toList());
        }
        Type declared = columns.get(column).type();
        if (declared.tryUnion(component.type()).isEmpty()) {
            throw Code.TYPE_MISMATCH.error("Column " + Text.quote(component.name()) + " of " + name + " is " + declared
                    + ", but was given " + component.type() + ".");
        }
    }

    /** A part of the key that no column holds, such as a position in a file, is made from the record's position. */
    private @Nullable Object key(Type part, List<String> path, Map<String, @Nullable Object> cells, int position) {
        List<List<String>> places = Stream.concat(
                        Stream.of(path),
                        stream.keyColumns().stream()
                                .filter(each -> each.paths().contains(path))
                                .map(KeyPart::place))
                .toList();
        Optional<String> column = Stream.concat(
                        stream.shownKeyColumns(Map.of()).entrySet().stream()
                                .filter(shown -> shown.getValue().paths().contains(path))
                                .map(Map.Entry::getKey),
                        stream.keyCopies().entrySet().stream()
                                .filter(copy -> places.contains(copy.getValue()))
                                .map(Map.Entry::getKey))
                .findFirst();
        if (column.isPresent()) {
            return cells.get(column.get());
        }
        return switch (part.kind()) {
            case INTEGER -> (long) position;
            case STRING -> String.format(Locale.ROOT, "%09d", position);
            case STRUCT ->
                Arrays.asList(part.fields().stream()
                        .map(field -> key(
                                field.type(),
                                Stream.concat(path.stream(), Stream.of(field.name()))
                                        .toList(),
                                cells,
                                position))
                        .toArray());
            default ->
                throw mismatch("No column of " + name + " holds its key, "
                        + stream.key().orElseThrow() + ".");
        };
    }

    private static EdkException mismatch(String message) {
        return Code.TYPE_MISMATCH.error(message, "Replace it with value(...).");
    }
}
