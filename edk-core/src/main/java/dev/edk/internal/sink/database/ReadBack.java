package dev.edk.internal.sink.database;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.edk.diagnostic.Code;
import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.ResultValues;
import dev.edk.internal.database.TableColumn;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.ScalarText;
import dev.edk.internal.value.ValueJson;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.time.temporal.Temporal;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a table holds the values that a sink has sent, since databases round, trim and replace them without a word. For each column
 * it sums the hashes of what was sent, less those of what is read back.
 */
final class ReadBack {
    /** Values are summed in so many parts by their hash, so that one part is small enough to be searched for the value that differs. */
    private static final int PARTS = 1024;

    private static final int SEARCHED = 16;

    private static final String NULL = "null";
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .build();

    private final DatabaseTable table;
    private final List<Field> fields;
    private final List<TableColumn> columns;
    private final long[][] sums;

    ReadBack(DatabaseTable table, List<Field> fields, List<TableColumn> columns) {
        this.table = table;
        this.fields = fields;
        this.columns = columns;
        sums = new long[fields.size()][PARTS];
    }

    /** Notes a cell, in its standard spelling. */
    void sent(int column, @Nullable String cell) {
        add(column, canonical(column, cell), 1);
    }

    /** Refuses a table whose values are not those that were sent. */
    void verify(StreamRows rows) throws SQLException {
        stored((value, column) -> add(column, value, -1));
        for (int column = 0; column < sums.length; column++) {
            for (int part = 0; part < PARTS; part++) {
                if (sums[column][part] != 0) {
                    throw difference(rows, column);
                }
            }
        }
    }

    private void add(int column, String value, int sign) {
        long hash = hash(value);
        sums[column][part(hash)] += sign * hash;
    }

    private static int part(long hash) {
        return Math.floorMod(hash >> Integer.SIZE, PARTS);
    }

    /** FNV-1a, with a last mixing, so that values which differ alike do not cancel in a sum. */
    private static long hash(String text) {
        long hash = 0xcbf29ce484222325L;
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
        }
        hash = (hash ^ (hash >>> 32)) * 0x9e3779b97f4a7c15L;
        return hash ^ (hash >>> 29);
    }

    /** Hands over each stored value with its column. */
    private void stored(ObjIntConsumer<String> each) throws SQLException {
        DatabaseSession session = table.session();
        String query = "SELECT " + session.quoted(columns) + " FROM " + session.quoted(table.name());
        ResultValues values = new ResultValues(session);
        try (ResultSet rows = session.query(query)) {
            while (rows.next()) {
                for (int i = 0; i < columns.size(); i++) {
                    Object value = values.fetch(rows, i + 1, columns.get(i));
                    boolean plain = value instanceof Number
                            || value instanceof Boolean
                            || value instanceof Temporal
                            || value instanceof String;
                    each.accept(
                            canonical(
                                    i, value == null ? null : plain ? ScalarText.print(value) : rows.getString(i + 1)),
                            i);
                }
            }
        }
    }

    /** One text for all the spellings of a value, and another for each that is not of the stream's type. */
    private String canonical(int column, @Nullable String text) {
        if (text == null) {
            return NULL;
        }
        Type type = fields.get(column).type();
        try {
            if (type.kind().nested()) {
                return ValueJson.text(type, ValueJson.parse(type, text));
            }
            String value =
                    switch (type.kind()) {
                        case STRING -> canonicalText(columns.get(column), text);
                        case BOOLEAN -> text.equals("1") ? "true" : text.equals("0") ? "false" : text;
                        default -> ScalarText.print(Spellings.standard(type, text, ZoneOffset.UTC));
                    };
            return '"' + value + '"';
        } catch (BadValue | JsonProcessingException | DateTimeParseException e) {
            return text;
        }
    }

    /** A column of JSON, UUIDs or times of day holds the value that a text stands for, and spells it in its own way. */
    private static String canonicalText(TableColumn column, String text) throws JsonProcessingException {
        if (column.json()) {
            return JSON.writeValueAsString(JSON.readTree(text));
        }
        if (column.type() == Types.TIME) {
            return LocalTime.parse(text).toString();
        }
        return column.typeName().equalsIgnoreCase("uuid") ? text.toLowerCase(Locale.ROOT) : text;
    }

    /** Names a value that was sent more often than it came back. Only the first parts that differ are searched. */
    private RuntimeException difference(StreamRows rows, int column) throws SQLException {
        Map<String, Long> surplus = new HashMap<>();
        List<Integer> parts = IntStream.range(0, PARTS)
                .filter(part -> sums[column][part] != 0)
                .limit(SEARCHED)
                .boxed()
                .toList();
        ObjIntConsumer<String> count = (value, sign) -> {
            if (parts.contains(part(hash(value)))) {
                surplus.merge(value, (long) sign, Long::sum);
            }
        };
        try (Cursor cursor = rows.cells()) {
            while (cursor.next()) {
                count.accept(canonical(column, cursor.get(column)), 1);
            }
        }
        stored((value, i) -> {
            if (i == column) {
                count.accept(value, -1);
            }
        });
        TableColumn target = columns.get(column);
        return Code.BAD_VALUE.error(
                example(surplus, 1).orElse("A value") + " does not fit column " + Text.quote(target.name())
                        + " of " + table.name()
                        + ", which is " + target.described() + ": "
                        + example(surplus, -1)
                                .map(value -> "the table gives back " + value + ", which was not sent.")
                                .orElse("the table does not give it back."),
                "Alter the column to "
                        + table.session().vendor().columnType(fields.get(column).type())
                        + ", without a default or a trigger that replaces values. Or change the value in the pipeline.");
    }

    private static Optional<String> example(Map<String, Long> surplus, int sign) {
        return surplus.entrySet().stream()
                .filter(each -> Long.signum(each.getValue()) == sign)
                .map(each -> Text.printable(Text.shorten(each.getKey(), 80)))
                .min(Comparator.naturalOrder());
    }
}
