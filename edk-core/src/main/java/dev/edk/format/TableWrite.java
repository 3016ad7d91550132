package dev.edk.format;

import dev.edk.duckdb.Cursor;
import dev.edk.graph.Database;
import dev.edk.sql.Quoting;
import dev.edk.sql.Sql;
import dev.edk.type.Field;
import dev.edk.type.ScalarText;
import dev.edk.type.Type;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Types;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The replacement of a database table, in one transaction that stays open until {@link #commit}. */
public final class TableWrite implements AutoCloseable {
    private static final int BATCH_ROWS = 2000;

    private final Connections connections;
    private final Database database;
    private final Connection connection;
    private final String table;

    private interface Work<T> {
        T run() throws SQLException;
    }

    /** A dot in the name parts the schema from the table. */
    public TableWrite(Connections connections, Database database, String name) {
        this.connections = connections;
        this.database = database;
        try {
            connection = connections.open(database);
        } catch (SQLException e) {
            throw connections.failure(database, e);
        }
        table = Arrays.stream(name.split("\\.", 2)).map(Quoting.STANDARD::name).collect(Collectors.joining("."));
    }

    private <T> T run(Work<T> work) {
        try {
            return work.run();
        } catch (SQLException e) {
            throw connections.failure(database, e);
        }
    }

    /** The table's columns with their types, if it exists. */
    private Optional<List<String>> columns() throws SQLException {
        try (Statement statement = connection.createStatement();
                ResultSet none = statement.executeQuery("SELECT * FROM " + table + " WHERE 1 = 0")) {
            ResultSetMetaData found = none.getMetaData();
            List<String> columns = new ArrayList<>();
            for (int i = 1; i <= found.getColumnCount(); i++) {
                String type =
                        switch (found.getColumnType(i)) {
                            case Types.BIT, Types.BOOLEAN -> "BOOLEAN";
                            case Types.BIGINT -> "BIGINT";
                            case Types.DOUBLE -> "DOUBLE PRECISION";
                            case Types.NUMERIC, Types.DECIMAL ->
                                "DECIMAL(" + found.getPrecision(i) + ", " + found.getScale(i) + ")";
                            default ->
                                found.getColumnTypeName(i)
                                        .toUpperCase(Locale.ROOT)
                                        .replace("TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE");
                        };
                columns.add(Quoting.STANDARD.name(found.getColumnName(i)) + " " + type);
            }
            return Optional.of(columns);
        } catch (SQLException e) {
            // The standard's class of an undefined table, as databases spell it.
            if (!Set.of("42P01", "42S02", "42704").contains(String.valueOf(e.getSQLState()))) {
                throw e;
            }
            connection.rollback();
            return Optional.empty();
        }
    }

    public boolean exists() {
        return run(this::columns).isPresent();
    }

    private static String definition(Field field) {
        Type type = field.type();
        return Quoting.STANDARD.name(field.name()) + " "
                + switch (type.kind()) {
                    case BOOLEAN -> "BOOLEAN";
                    case INTEGER -> "BIGINT";
                    case FLOAT -> "DOUBLE PRECISION";
                    case DECIMAL -> "DECIMAL(" + type.precision() + ", " + type.scale() + ")";
                    case DATE -> "DATE";
                    case DATE_TIME -> "TIMESTAMP WITH TIME ZONE";
                    case STRING, ARRAY, SET, DICT, STRUCT, VARIANT -> "TEXT";
                };
    }

    /** A table of the same columns keeps its indexes, grants and views. Any other is dropped and made anew. */
    public void replace(StreamRows rows) {
        List<Field> fields = rows.flatFields();
        List<String> wanted = fields.stream().map(TableWrite::definition).toList();
        run(() -> {
            Optional<List<String>> found = columns();
            try (Statement statement = connection.createStatement()) {
                if (found.isPresent()) {
                    statement.execute((found.get().equals(wanted) ? "DELETE FROM " : "DROP TABLE ") + table);
                }
                if (!found.equals(Optional.of(wanted))) {
                    statement.execute("CREATE TABLE " + table + " (" + Sql.list(wanted) + ")");
                }
            }
            try (PreparedStatement insert = connection.prepareStatement("INSERT INTO " + table + " VALUES ("
                            + Sql.list(Collections.nCopies(fields.size(), "?")) + ")");
                    Cursor cursor = rows.cells()) {
                for (long row = 1; cursor.next(); row++) {
                    for (int i = 0; i < fields.size(); i++) {
                        insert.setObject(i + 1, value(fields.get(i).type(), cursor.get(i)));
                    }
                    insert.addBatch();
                    if (row % BATCH_ROWS == 0) {
                        insert.executeBatch();
                    }
                }
                return insert.executeBatch();
            }
        });
    }

    private static @Nullable Object value(Type type, @Nullable String text) {
        Object value = text == null || type.kind().nested() ? text : ScalarText.parse(type, text, ZoneOffset.UTC);
        return value instanceof Instant time ? time.atOffset(ZoneOffset.UTC) : value;
    }

    public void commit() {
        run(() -> {
            connection.commit();
            return this;
        });
    }

    @Override
    public void close() {
        try (connection) {
            connection.rollback();
        } catch (SQLException lost) {
            /* A lost connection has rolled back by itself. */
        }
    }
}
