package dev.edk.internal.sink.database;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.SqliteValues;
import dev.edk.internal.database.TableColumn;
import dev.edk.internal.database.Vendor;
import dev.edk.internal.database.Vendor.Phrase;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Types;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The replacement of a table's rows: {@link #create}, {@link #clear} and {@link #fill}, in its session's transaction. A table is
 * never dropped, and only the columns that the sink made are altered.
 */
public final class TableWrite {
    private static final int BATCH_ROWS = 2000;

    private final DatabaseTable table;
    private final DatabaseSession session;
    private final List<Field> fields;
    private final Set<String> own = new TreeSet<>();
    private final List<String> alterations = new ArrayList<>();
    private final boolean exists;

    /** Refuses columns that the table can neither take nor be given. {@code made} tells which of its columns the sink made. */
    public TableWrite(DatabaseTable table, List<Field> fields, Predicate<String> made) {
        this.table = table;
        this.session = table.session();
        this.fields = fields;
        exists = session.run(() -> {
            for (Field field : fields) {
                session.refuseLong(
                        "column",
                        field.name(),
                        session.metadata().getMaxColumnNameLength(),
                        "Give the column a shorter name, or a shorter header with @Column.");
            }
            if (!table.exists()) {
                fields.forEach(field -> own.add(field.name()));
                return false;
            }
            List<TableColumn> columns = table.columns();
            columns.stream().map(TableColumn::name).filter(made).forEach(own::add);
            if (own.isEmpty() || session.metadata().dataDefinitionCausesTransactionCommit()) {
                requireSameColumns(columns);
            } else {
                planAlterations(columns);
            }
            return true;
        });
    }

    /** The columns that the sink will have made. */
    public List<String> ownColumns() {
        return List.copyOf(own);
    }

    private boolean sqlite() {
        return session.vendor() == Vendor.SQLITE;
    }

    private static Optional<TableColumn> exactly(List<TableColumn> columns, Field field) {
        return columns.stream()
                .filter(column -> column.name().equals(field.name()))
                .findFirst();
    }

    private static Optional<TableColumn> find(List<TableColumn> columns, Field field) {
        return exactly(columns, field)
                .or(() -> columns.stream()
                        .filter(column -> column.name().equalsIgnoreCase(field.name()))
                        .findFirst());
    }

    private void requireSameColumns(List<TableColumn> columns) throws SQLException {
        List<TableColumn> unused = new ArrayList<>(columns);
        for (Field field : fields) {
            Optional<TableColumn> column = find(columns, field);
            if (column.isEmpty()) {
                throw unfit("it has no column " + Text.quote(field.name()), "Add the column " + definition(field));
            }
            unused.remove(column.get());
        }
        for (TableColumn column : unused) {
            if (own.contains(column.name())) {
                throw unfit("the stream no longer has its column " + Text.quote(column.name()), "Drop that column");
            }
        }
    }

    private RuntimeException unfit(String reason, String fix) {
        return table.refusal(
                reason, fix + ", and deploy with --overwrite. Or drop the table, and a deploy makes it anew.");
    }

    private void planAlterations(List<TableColumn> columns) throws SQLException {
        List<TableColumn> unused = new ArrayList<>(columns);
        for (Field field : fields) {
            Optional<TableColumn> column = exactly(columns, field);
            column.ifPresent(unused::remove);
            if (column.isEmpty()) {
                alterations.add("ADD COLUMN " + definition(field));
                own.add(field.name());
            } else if (own.contains(field.name()) && sqlite()) {
                boolean untyped = session.vendor().columnType(field.type()).isEmpty();
                if (untyped ? column.get().type() != Types.NULL : !column.get().suits(field.type())) {
                    // It cannot change a type, nor drop a table's last column.
                    String old = session.quoted(field.name() + " of another type");
                    alterations.addAll(List.of(
                            "RENAME COLUMN " + session.quoted(field.name()) + " TO " + old,
                            "ADD COLUMN " + definition(field),
                            "DROP COLUMN " + old));
                }
            } else if (own.contains(field.name()) && !column.get().suits(field.type())) {
                alterations.add("ALTER COLUMN " + session.quoted(field.name()) + " SET DATA TYPE "
                        + session.vendor().columnType(field.type())
                        + session.vendor().phrase(Phrase.RETYPE_SUFFIX).orElse(""));
            }
        }
        for (TableColumn column : unused) {
            if (own.remove(column.name())) {
                alterations.add("DROP COLUMN " + session.quoted(column.name()));
            }
        }
    }

    private String definition(Field field) throws SQLException {
        return session.quoted(field.name()) + " " + session.vendor().columnType(field.type());
    }

    /** Makes the table if there is none, and says whether it did. This may commit, so it comes before any other work of the session. */
    public boolean create() {
        return session.run(() -> {
            if (!exists) {
                List<String> definitions = new ArrayList<>();
                for (Field field : fields) {
                    definitions.add(definition(field));
                }
                session.execute("CREATE TABLE " + session.quoted(table.name()) + " (" + Sql.list(definitions) + ")"
                        + session.vendor().phrase(Phrase.CREATE_SUFFIX).orElse(""));
                session.created(table.name());
            }
            return !exists;
        });
    }

    public void clear() {
        session.run(() -> {
            // A foreign key needs an index on the table that it refers to.
            if (session.has(Phrase.DELETE_WITHOUT_CASCADES) && !table.indexes().isEmpty()) {
                session.execute(Phrase.DELETE_WITHOUT_CASCADES, session.quoted(table.name()));
                return true;
            }
            return session.execute("DELETE FROM " + session.quoted(table.name()));
        });
    }

    private void alter() throws SQLException {
        Set<String> indexes = table.indexes();
        session.execute(Phrase.CHECK_DEFERRED);
        for (String alteration : alterations) {
            session.execute("ALTER TABLE " + session.quoted(table.name()) + " " + alteration);
        }
        indexes.removeAll(table.indexes());
        if (!indexes.isEmpty()) {
            throw table.refusal(
                    "the index " + Text.quoteAll(indexes) + " needs a column that the stream no longer has",
                    "Drop the index, or keep the column.");
        }
    }

    /** Gives the emptied table its columns and its rows, and refuses one that does not give them back. */
    public void fill(StreamRows rows) {
        session.run(() -> {
            if (!alterations.isEmpty()) {
                alter();
            }
            List<TableColumn> all = table.columns();
            List<TableColumn> columns =
                    fields.stream().map(field -> find(all, field).orElseThrow()).toList();
            String statement = session.vendor().phrase(Phrase.INSERT).orElse("INSERT") + " INTO "
                    + session.quoted(table.name()) + " (" + session.quoted(columns) + ") VALUES ("
                    + Sql.list(Collections.nCopies(columns.size(), "?")) + ")";
            ReadBack check = new ReadBack(table, fields, columns);
            try (PreparedStatement insert = session.connection().prepareStatement(statement);
                    Cursor cursor = rows.cells()) {
                for (long row = 1; cursor.next(); row++) {
                    for (int i = 0; i < fields.size(); i++) {
                        String cell = cursor.get(i);
                        bind(insert, i + 1, columns.get(i), fields.get(i).type(), cell);
                        check.sent(i, cell);
                    }
                    insert.addBatch();
                    if (row % BATCH_ROWS == 0) {
                        insert.executeBatch();
                    }
                }
                insert.executeBatch();
            }
            check.verify(rows);
            return this;
        });
    }

    private void bind(PreparedStatement insert, int position, TableColumn column, Type type, @Nullable String cell)
            throws SQLException {
        Object value = column.parameter(
                cell == null || type.kind().nested() ? cell : ScalarText.parse(type, cell, ZoneOffset.UTC));
        if (value instanceof String text && session.vendor() == Vendor.POSTGRESQL) {
            // Without a type, so that a column of uuid, jsonb, time or an enum takes it.
            insert.setObject(position, text, Types.OTHER);
        } else if (value instanceof String text && column.json() && session.vendor() == Vendor.H2) {
            // It would take a text for one JSON string.
            insert.setBytes(position, text.getBytes(UTF_8));
        } else {
            insert.setObject(position, sqlite() ? SqliteValues.parameter(column, value) : value);
        }
    }
}
