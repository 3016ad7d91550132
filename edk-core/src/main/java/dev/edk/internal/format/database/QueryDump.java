package dev.edk.internal.format.database;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.Headers;
import dev.edk.internal.value.ScalarText;
import dev.edk.internal.value.ValueJson;
import dev.edk.type.Type;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.Temporal;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Streams a query's declared columns to a JSON Lines file, which is then hashed and read as strictly as any other. */
public final class QueryDump {
    private static final int FETCHED_ROWS = 5000;

    private final DatabaseSession session;
    private final JsonGenerator out;
    private @Nullable Integer moneyScale;

    private QueryDump(DatabaseSession session, JsonGenerator out) {
        this.session = session;
        this.out = out;
    }

    public static void write(
            StreamDefinition.Query source, Connections connections, Path file, Runnable checkCancelled) {
        try (DatabaseSession session = connections.reading(source.database());
                JsonGenerator out = ValueJson.FACTORY
                        .createGenerator(Files.newOutputStream(file))
                        .setRootValueSeparator(null)) {
            new QueryDump(session, out).rows(source, checkCancelled);
        } catch (SQLException e) {
            throw connections.failure(source.database(), e);
        } catch (IOException e) {
            throw EdkException.io("write " + file, e);
        }
    }

    private void rows(StreamDefinition.Query source, Runnable checkCancelled) throws SQLException, IOException {
        List<String> headers = source.row().names().stream()
                .map(name -> source.headers().getOrDefault(name, name))
                .toList();
        try (Statement statement = session.connection().createStatement()) {
            statement.setFetchSize(FETCHED_ROWS);
            ResultSet rows = statement.executeQuery(source.sql());
            ResultSetMetaData described = rows.getMetaData();
            List<TableColumn> columns = new ArrayList<>();
            for (int i = 1; i <= described.getColumnCount(); i++) {
                columns.add(TableColumn.of(described, i));
            }
            int[] positions = Headers.locate(
                    headers, columns.stream().map(TableColumn::name).toList());
            while (rows.next()) {
                checkCancelled.run();
                out.writeStartObject();
                for (int i = 0; i < positions.length; i++) {
                    out.writeFieldName(headers.get(i));
                    value(
                            rows,
                            positions[i] + 1,
                            columns.get(positions[i]),
                            source.row().fields().get(i).type());
                }
                out.writeEndObject();
                out.writeRaw('\n');
            }
            try {
                session.noteTablesRead(described);
            } catch (SQLException untold) {
                /* A server that speaks PostgreSQL's protocol may lack its catalog, and the rows are whole all the same. */
            }
        }
        out.writeRaw('\n');
    }

    /** Times are fetched as java.time values, which the machine's zone cannot shift. */
    private @Nullable Object fetch(ResultSet rows, int position, TableColumn column) throws SQLException {
        if (column.money() && session.vendor().phrase(Vendor.Phrase.MONEY_SCALE).isPresent()) {
            String text = rows.getString(position);
            return text == null ? null : money(text);
        }
        if (column.zoned()) {
            return rows.getObject(position, OffsetDateTime.class);
        }
        return switch (column.type()) {
            case Types.TIMESTAMP -> rows.getObject(position, LocalDateTime.class);
            case Types.DATE -> rows.getObject(position, LocalDate.class);
            default -> rows.getObject(position);
        };
    }

    /** The server prints money as its locale does, but always with all its decimal places. */
    private BigDecimal money(String text) throws SQLException {
        if (moneyScale == null) {
            moneyScale =
                    Integer.valueOf(session.first(Vendor.Phrase.MONEY_SCALE).orElseThrow());
        }
        BigDecimal amount = new BigDecimal(new BigInteger(text.replaceAll("[^0-9]", "")), moneyScale);
        return text.contains("-") || text.contains("(") ? amount.negate() : amount;
    }

    private void value(ResultSet rows, int position, TableColumn column, Type declared)
            throws SQLException, IOException {
        Object value = fetch(rows, position, column);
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
                    value(elements, 2, TableColumn.of(elements.getMetaData(), 2), declared.element());
                }
            }
            out.writeEndArray();
        } else if (value instanceof Temporal) {
            out.writeString(value.toString());
        } else {
            text(rows.getString(position), declared);
        }
    }

    /** Text that is declared as a nested type holds JSON. It is checked first, since it goes into the line as it is. */
    private void text(String text, Type declared) throws IOException {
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
