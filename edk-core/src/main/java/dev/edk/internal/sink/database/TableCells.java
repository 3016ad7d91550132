package dev.edk.internal.sink.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.edk.diagnostic.Code;
import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.SqliteValues;
import dev.edk.internal.database.TableColumn;
import dev.edk.internal.database.Vendor;
import dev.edk.internal.database.Vendor.Phrase;
import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.ScalarText;
import dev.edk.internal.value.ValueJson;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A stream's flat {@code fields} and the {@code columns} of a table that hold them: how a cell is sent, fetched and compared. A cell is text, or null. */
record TableCells(DatabaseTable table, List<Field> fields, List<TableColumn> columns) {
    /** One text for all the spellings of a value, and another for each that is not of the stream's type. */
    String canonical(int column, @Nullable String text) {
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

    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .enable(JsonNodeFeature.WRITE_PROPERTIES_SORTED)
            .build();

    private static final String NULL = "null";

    /** The standard spelling of a cell that was fetched. Empty if it is not of the stream's type. */
    Optional<String> standard(int column, String text) {
        return Optional.of(canonical(column, text))
                .filter(value -> value.startsWith("\"") && !value.equals(text))
                .map(value -> value.substring(1, value.length() - 1));
    }

    List<String> canonical(List<@Nullable String> row) {
        return IntStream.range(0, row.size())
                .mapToObj(i -> canonical(i, row.get(i)))
                .toList();
    }

    String select() throws SQLException {
        return table.select(columns);
    }

    String insert() throws SQLException {
        DatabaseSession session = table.session();
        return session.vendor().phrase(Phrase.INSERT).orElse("INSERT") + " INTO " + session.quoted(table.name()) + " ("
                + session.quoted(columns) + ") VALUES (" + Sql.list(Collections.nCopies(columns.size(), "?")) + ")";
    }

    /** The cell is in its standard spelling. */
    void bind(PreparedStatement statement, int position, int index, @Nullable String cell) throws SQLException {
        DatabaseSession session = table.session();
        TableColumn column = columns.get(index);
        Type type = fields.get(index).type();
        Object value = column.parameter(
                cell == null || type.kind().nested() ? cell : ScalarText.parse(type, cell, ZoneOffset.UTC));
        if (value instanceof String text && session.vendor() == Vendor.POSTGRESQL) {
            // Without a type, so that a column of uuid, jsonb, time or an enum takes it.
            statement.setObject(position, text, Types.OTHER);
        } else if (value instanceof String text && column.json() && session.vendor() == Vendor.H2) {
            // It would take a text for one JSON string.
            statement.setBytes(position, text.getBytes(UTF_8));
        } else {
            statement.setObject(
                    position, session.vendor() == Vendor.SQLITE ? SqliteValues.parameter(column, value) : value);
        }
    }

    /** Says that a value was {@code sent} and did not come back, and what was {@code found} in its place, if anything. */
    RuntimeException doesNotFit(int column, Optional<String> sent, Optional<String> found) {
        TableColumn target = columns.get(column);
        UnaryOperator<String> shown = value -> Text.printable(Text.shorten(value, 80));
        return Code.BAD_VALUE.error(
                sent.map(shown).orElse("A value") + " does not fit column " + Text.quote(target.name()) + " of "
                        + table.name() + ", which is " + target.described() + ": "
                        + found.map(value -> "the table gives back " + shown.apply(value) + ", which was not sent.")
                                .orElse("the table does not give it back."),
                "Alter the column to "
                        + table.session().vendor().columnType(fields.get(column).type())
                        + ", without a default or a trigger that replaces values. Or change the value in the pipeline.");
    }
}
