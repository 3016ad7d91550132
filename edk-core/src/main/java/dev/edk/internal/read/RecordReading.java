package dev.edk.internal.read;

import dev.edk.dsl.DataType;
import dev.edk.internal.export.StreamRows;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** How a stream's rows are read as a Java type. {@code names} are those that the type has for the flat columns. */
public record RecordReading<T>(String stream, StreamType stored, DataType<?, T> type, List<String> names) {
    /** Refuses a record with a component that the stream lacks. */
    public static <T> RecordReading<T> of(String stream, StreamType stored, DataType<?, T> type) {
        List<Field> columns = new ArrayList<>(stored.flatColumns());
        int keyColumns = stored.shownKeyColumns(Map.of()).size();
        for (int i = 0; i < keyColumns; i++) {
            Field flat = columns.get(i);
            if (!type.type().names().contains(flat.name())) {
                columns.set(i, new Field(flat.name().replace('.', '_'), flat.type()));
            }
        }
        if (stored.keyed() || stored.compound()) {
            RowDecoding.requireColumns(stream, type, columns);
        }
        return new RecordReading<>(
                stream, stored, type, columns.stream().map(Field::name).toList());
    }

    /** The SQL of a row's JSON. */
    public String json(StreamRows rows) {
        return stored.keyed() ? rows.object(names) : rows.value();
    }

    public T decode(@Nullable Object value) {
        return RowDecoding.decoding(stream, () -> type.decode(value));
    }
}
