package dev.edk.format;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.graph.StreamDefinition;
import dev.edk.type.BadValue;
import dev.edk.type.Headers;
import dev.edk.type.ScalarText;
import dev.edk.type.Type;
import dev.edk.type.ValueJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;

/** Streams a query's declared columns to a JSON Lines file, which is then hashed and read as strictly as any other. */
public final class QueryDump {
    private static final int FETCHED_ROWS = 5000;

    private QueryDump() {}

    public static void write(
            StreamDefinition.Query source, Connections connections, Path file, Runnable checkCancelled) {
        List<String> headers = source.row().names().stream()
                .map(name -> source.headers().getOrDefault(name, name))
                .toList();
        try (Connection connection = connections.open(source.database());
                JsonGenerator out = ValueJson.FACTORY
                        .createGenerator(Files.newOutputStream(file))
                        .setRootValueSeparator(null)) {
            connection.setReadOnly(true);
            try (Statement statement = connection.createStatement()) {
                statement.setFetchSize(FETCHED_ROWS);
                ResultSet rows = statement.executeQuery(source.sql());
                List<String> labels = new ArrayList<>();
                for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
                    labels.add(rows.getMetaData().getColumnLabel(i));
                }
                int[] positions = Headers.locate(headers, labels);
                while (rows.next()) {
                    checkCancelled.run();
                    out.writeStartObject();
                    for (int i = 0; i < positions.length; i++) {
                        out.writeFieldName(headers.get(i));
                        value(
                                out,
                                rows,
                                positions[i] + 1,
                                source.row().fields().get(i).type());
                    }
                    out.writeEndObject();
                    out.writeRaw('\n');
                }
            } finally {
                connection.rollback();
            }
            out.writeRaw('\n');
        } catch (SQLException e) {
            throw connections.failure(source.database(), e);
        } catch (IOException e) {
            throw EdkException.io("write " + file, e);
        }
    }

    /** Times are fetched as java.time values, which the machine's zone cannot shift. */
    private static void value(JsonGenerator out, ResultSet rows, int column, Type declared)
            throws SQLException, IOException {
        int type = rows.getMetaData().getColumnType(column);
        boolean zoned = type == Types.TIMESTAMP_WITH_TIMEZONE
                || (type == Types.TIMESTAMP
                        && rows.getMetaData().getColumnTypeName(column).equals("timestamptz"));
        Object value = zoned
                ? rows.getObject(column, OffsetDateTime.class)
                : type == Types.TIMESTAMP
                        ? rows.getObject(column, LocalDateTime.class)
                        : type == Types.DATE ? rows.getObject(column, LocalDate.class) : rows.getObject(column);
        if (value == null) {
            out.writeNull();
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Number number) {
            out.writeNumber(ScalarText.print(number));
        } else if (value instanceof Array array && declared.kind().sequence()) {
            out.writeStartArray();
            try (ResultSet elements = array.getResultSet()) {
                while (elements.next()) {
                    value(out, elements, 2, declared.element());
                }
            }
            out.writeEndArray();
        } else if (value instanceof Temporal) {
            out.writeString(value.toString());
        } else {
            text(out, rows.getString(column), declared);
        }
    }

    /** Text that is declared as a nested type holds JSON. It is checked first, since it goes into the line as it is. */
    private static void text(JsonGenerator out, String text, Type declared) throws IOException {
        try {
            if (declared.kind().nested()) {
                ValueJson.write(out, declared, ValueJson.parse(declared, text));
            } else {
                out.writeString(text);
            }
        } catch (BadValue e) {
            throw e.as(Code.BAD_VALUE).error();
        }
    }
}
