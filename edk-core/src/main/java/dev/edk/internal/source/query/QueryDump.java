package dev.edk.internal.source.query;

import com.fasterxml.jackson.core.JsonGenerator;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.DatabaseSession.TableName;
import dev.edk.internal.database.ResultValues;
import dev.edk.internal.database.TableColumn;
import dev.edk.internal.database.Vendor;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.Headers;
import dev.edk.internal.value.ScalarText;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.value.ValueJson;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.Temporal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Streams a query's declared columns to a JSON Lines file, which is then hashed and read as strictly as any other. */
public final class QueryDump {

    /** A row is compared only with its own earlier state, for which 64 bits are plenty. */
    private static final int HASH_DIGITS = 16;

    /** The codes of MariaDB's warnings of old syntax, which say nothing about a result. */
    private static final Set<String> DEPRECATIONS = Set.of("1287", "1681");

    private final DatabaseQuery source;
    private final DatabaseSession session;
    private final Runnable checkCancelled;
    private final ResultValues values;

    /** Writes the rows of one result. */
    private interface Writing {
        void write(ResultSet rows, JsonGenerator out) throws SQLException, IOException;
    }

    QueryDump(DatabaseQuery source, DatabaseSession session, Runnable checkCancelled) {
        this.source = source;
        this.session = session;
        this.checkCancelled = checkCancelled;
        values = new ResultValues(session);
    }

    /** The declared columns of some queries' rows. */
    void rows(List<String> queries, Path file) {
        List<String> names = source.row().names();
        write(queries, file, (rows, out) -> {
            List<TableColumn> columns = TableColumn.of(rows);
            int[] positions = locate(columns);
            Set<TableName> origins = session.origins(rows.getMetaData());
            while (next(rows, out)) {
                for (int i = 0; i < positions.length; i++) {
                    out.writeFieldName(header(names.get(i)));
                    Type declared = source.row().fields().get(i).type();
                    value(out, rows, positions[i] + 1, columns.get(positions[i]), declared);
                }
                end(out);
            }
            noteTablesRead(origins);
        });
    }

    /**
     * The rows of a query for the key and the cursor, each as text and as a literal by which the database finds it again, and then for a text
     * that changes with the row.
     */
    void keyAndCursor(String query, Path file) {
        List<String> names = source.keyAndCursor();
        write(List.of(query), file, (rows, out) -> {
            List<TableColumn> columns = TableColumn.of(rows);
            while (next(rows, out)) {
                for (int i = 0; i < names.size(); i++) {
                    Object value = values.fetch(rows, i + 1, columns.get(i));
                    String text = value instanceof Number ? ScalarText.print(value) : rows.getString(i + 1);
                    out.writeStringField(
                            header(names.get(i)),
                            value instanceof OffsetDateTime || value instanceof LocalDateTime
                                    ? DateTimeFormatter.ISO_DATE_TIME.format((Temporal) value)
                                    : value instanceof LocalDate ? value.toString() : text);
                    out.writeStringField(
                            ChangeQueries.literal(i),
                            value instanceof Number || text == null
                                    ? text
                                    : session.vendor().value(text));
                }
                out.writeStringField(
                        ChangeQueries.ROW_HASH,
                        Sha256.of(String.valueOf(rows.getString(names.size() + 1)))
                                .substring(0, HASH_DIGITS));
                end(out);
            }
        });
    }

    /** The query's column for each declared one. */
    Map<String, TableColumn> declaredColumns() {
        return session.run(() -> {
            try (Statement statement = session.streaming()) {
                statement.setMaxRows(1);
                ResultSet rows = statement.executeQuery(source.sql());
                List<TableColumn> columns = TableColumn.of(rows);
                int[] positions = locate(columns);
                noteTablesRead(session.origins(rows.getMetaData()));
                return IntStream.range(0, positions.length)
                        .boxed()
                        .collect(Collectors.toMap(source.row().names()::get, i -> columns.get(positions[i])));
            }
        });
    }

    private void write(List<String> queries, Path file, Writing writing) {
        session.run(() -> {
            try (JsonGenerator out = ValueJson.FACTORY
                    .createGenerator(Files.newOutputStream(file))
                    .setRootValueSeparator(null)) {
                for (String query : queries) {
                    try (ResultSet rows = session.query(query)) {
                        writing.write(rows, out);
                    }
                    refuseWarnings();
                }
                out.writeRaw('\n');
                return file;
            } catch (IOException e) {
                throw EdkException.io("write " + file, e);
            }
        });
    }

    /** MariaDB cuts a result short or changes a value, and only warns of it. */
    private void refuseWarnings() throws SQLException {
        for (List<String> warning : session.rows(Vendor.Phrase.WARNINGS)) {
            if (!DEPRECATIONS.contains(warning.get(1))) {
                throw Code.DATABASE_FAILURE.error(
                        source.database().shown() + " warns that the query's result is incomplete or changed: "
                                + warning.get(2),
                        "Change the query so that it gives no warning. Raise a limit that the warning names in the URL, as in"
                                + " ?sessionVariables=max_recursive_iterations=100000 or ?sessionVariables=group_concat_max_len=100000000.");
            }
        }
    }

    private boolean next(ResultSet rows, JsonGenerator out) throws SQLException, IOException {
        checkCancelled.run();
        boolean more = rows.next();
        if (more) {
            out.writeStartObject();
        }
        return more;
    }

    private static void end(JsonGenerator out) throws IOException {
        out.writeEndObject();
        out.writeRaw('\n');
    }

    private String header(String column) {
        return source.headers().getOrDefault(column, column);
    }

    private int[] locate(List<TableColumn> columns) {
        List<String> headers = source.row().names().stream().map(this::header).toList();
        List<String> labels = columns.stream().map(TableColumn::name).toList();
        List<List<Integer>> found = Headers.candidates(headers, labels);
        for (int i = 0; i < headers.size(); i++) {
            if (found.get(i).size() != 1) {
                throw Code.MISSING_COLUMN
                        .because("The query on " + source.database().shown() + " gives "
                                + (found.get(i).isEmpty() ? "no" : "more than one") + " column "
                                + Text.quote(headers.get(i)) + ". It gives " + Text.quoteAll(labels) + ".")
                        .withHelp(
                                "Name the column with AS in the query, or change the record. `edk codegen URL --query SQL` writes it anew.")
                        .withDetail("column", headers.get(i))
                        .error();
            }
        }
        return found.stream().mapToInt(positions -> positions.get(0)).toArray();
    }

    private void noteTablesRead(Set<TableName> origins) {
        try {
            session.noteTablesRead(origins);
        } catch (SQLException untold) {
            /* A server that speaks PostgreSQL's protocol may lack its catalog, and the rows are whole all the same. */
        }
    }

    private void value(JsonGenerator out, ResultSet rows, int position, TableColumn column, Type declared)
            throws SQLException, IOException {
        Object value = values.fetch(rows, position, column);
        if (value == null) {
            out.writeNull();
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value instanceof Number number
                && declared.kind() == Kind.BOOLEAN
                && number.toString().matches("[01]")) {
            out.writeBoolean(number.intValue() == 1);
        } else if (value instanceof byte[] && session.vendor() == Vendor.SQLITE) {
            throw Code.BAD_VALUE.error(
                    "Column " + Text.quote(column.name()) + " holds bytes.",
                    "Turn them into text in the query, with hex(x) or CAST(x AS TEXT).");
        } else if (value instanceof Number number) {
            out.writeNumber(ScalarText.print(number));
        } else if (value instanceof Array array && declared.kind().sequence()) {
            out.writeStartArray();
            try (ResultSet elements = array.getResultSet()) {
                while (elements.next()) {
                    value(out, elements, 2, TableColumn.of(elements.getMetaData(), 2), declared.element());
                }
            }
            out.writeEndArray();
        } else if (value instanceof Temporal) {
            out.writeString(value.toString());
        } else {
            text(out, value instanceof String text ? text : rows.getString(position), declared);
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
