package dev.edk.internal.sink.database;

import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.DatabaseSession.TableName;
import dev.edk.internal.database.TableColumn;
import dev.edk.internal.database.Vendor;
import dev.edk.internal.database.Vendor.Phrase;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Sha256;
import dev.edk.type.Field;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Savepoint;
import java.sql.Types;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * Makes or alters a table, and replaces all its rows, in its session's transaction. A table is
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
    private final Set<String> altered = new HashSet<>();
    private final List<TableColumn> others = new ArrayList<>();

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
            others.addAll(columns);
            others.removeIf(column -> made.test(column.name()));
            fields.forEach(field -> find(columns, field).ifPresent(others::remove));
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

    static Optional<TableColumn> find(List<TableColumn> columns, Field field) {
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
            int planned = alterations.size();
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
            if (alterations.size() > planned) {
                altered.add(field.name());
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

    boolean alters() {
        return !alterations.isEmpty();
    }

    /** Whether it adds the column of a field, or changes its type, which leaves it without values. */
    boolean empties(Field field) {
        return altered.contains(field.name());
    }

    /** The table's columns that are neither the stream's nor the sink's. */
    List<TableColumn> otherColumns() {
        return others;
    }

    void clear() throws SQLException {
        table.withoutCascades(() -> session.execute("DELETE FROM " + session.quoted(table.name())));
    }

    /** The name of the index that a sink makes on its key. */
    private String indexName() {
        return "edk_" + Sha256.of(table.name().space(), table.name().name()).substring(0, 16);
    }

    /** Indexes key columns that the sink made, where the database can. The sink works without it, only more slowly. */
    void index(List<TableColumn> key) throws SQLException {
        List<String> names = key.stream().map(TableColumn::name).toList();
        if (key.isEmpty() || !own.containsAll(names) || table.hasIndexOnOneOf(names)) {
            return;
        }
        List<String> parts = new ArrayList<>();
        for (TableColumn column : key) {
            parts.add(Sql.fill(
                    session.vendor()
                            .phrase(Phrase.INDEXED_TEXT)
                            .filter(any -> column.typeName().endsWith("TEXT"))
                            .orElse("$0"),
                    session.quoted(column.name())));
        }
        Savepoint before = session.metadata().dataDefinitionCausesTransactionCommit()
                ? null
                : session.connection().setSavepoint();
        try {
            session.execute("CREATE INDEX " + session.quoted(indexName()) + " ON " + session.quoted(table.name()) + " ("
                    + Sql.list(parts) + ")");
        } catch (SQLException keyTooLongOrNoPrivilege) {
            if (before != null) {
                session.connection().rollback(before);
            }
        }
    }

    /** Gives the table the stream's columns. */
    TableCells alter() throws SQLException {
        if (alters()) {
            runAlterations();
        }
        List<TableColumn> all = table.columns();
        return new TableCells(
                table,
                fields,
                fields.stream().map(field -> find(all, field).orElseThrow()).toList());
    }

    private void runAlterations() throws SQLException {
        Set<String> indexes = table.indexes();
        session.execute(Phrase.CHECK_DEFERRED);
        if (indexes.remove(indexName())) {
            session.execute(
                    "DROP INDEX " + session.quoted(new TableName(table.name().space(), indexName())));
        }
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

    /** Gives the emptied table its rows, and refuses one that does not give them back. */
    void fill(TableCells cells, StreamRows rows) throws SQLException {
        ReadBack check = new ReadBack(cells);
        try (PreparedStatement insert = session.connection().prepareStatement(cells.insert());
                Cursor cursor = rows.cells()) {
            for (long row = 1; cursor.next(); row++) {
                for (int i = 0; i < fields.size(); i++) {
                    String cell = cursor.get(i);
                    cells.bind(insert, i + 1, i, cell);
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
    }
}
