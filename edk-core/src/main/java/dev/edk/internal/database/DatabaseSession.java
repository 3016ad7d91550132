package dev.edk.internal.database;

import dev.edk.diagnostic.Code;
import dev.edk.internal.database.Vendor.Phrase;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** One connection in UTC, and its one transaction. Closing it undoes whatever was not committed. */
public final class DatabaseSession implements AutoCloseable {
    private static final int FETCHED_ROWS = 5000;

    private final Connections connections;
    private final Database database;
    private final Connection connection;
    private final Vendor vendor;
    /** Tables that a rollback would leave behind, since the database commits on DDL. */
    private final List<String> dropOnRollback = new ArrayList<>();

    /** What gives a borrowed connection its settings back. */
    private @Nullable Work<?> restoration;

    /** The rows of {@link Phrase#CHANGED_TABLES} at the start. A borrowed connection may still count those of earlier transactions. */
    private List<List<String>> changedBefore = List.of();

    /** A table. Its space is its schema or, in a database without schemas, its catalog. */
    public record TableName(String space, String name) {
        @Override
        public String toString() {
            return Text.quote(space.isEmpty() ? name : space + "." + name);
        }
    }

    public interface Work<T extends @Nullable Object> {
        T run() throws SQLException;
    }

    private DatabaseSession(Connections connections, Database database, Connection connection) throws SQLException {
        this.connections = connections;
        this.database = database;
        this.connection = connection;
        vendor = Vendor.of(connection);
    }

    static DatabaseSession open(Connections connections, Database database, Connections.Use use, Duration lockTimeout) {
        boolean reads = use == Connections.Use.READ;
        try {
            Connection connection = connections.open(database, use);
            DatabaseSession opened = null;
            try {
                DatabaseSession session = new DatabaseSession(connections, database, connection);
                opened = session;
                if (database.dataSourceName().isPresent()) {
                    session.rememberSettings();
                }
                // Before any transaction, whose rollback would undo these.
                session.execute(Phrase.USE_UTC);
                if (reads) {
                    session.execute(Phrase.PREPARE_READER);
                } else {
                    long seconds = Math.min(1_000_000, Math.max(1, lockTimeout.toSeconds()));
                    session.execute(Phrase.PREPARE_WRITER, seconds, seconds * 1000);
                }
                connection.setAutoCommit(false);
                // SQLite's driver refuses this on an open connection.
                if (session.vendor != Vendor.SQLITE) {
                    connection.setReadOnly(reads);
                }
                if (use == Connections.Use.WRITE) {
                    session.execute(Phrase.LOCK_DATABASE);
                    session.changedBefore = session.rows(Phrase.CHANGED_TABLES);
                }
                return session;
            } catch (SQLException e) {
                try (connection) {
                    Optional.ofNullable(opened).ifPresent(DatabaseSession::close);
                }
                throw e;
            }
        } catch (SQLException e) {
            throw connections.failure(database, e);
        }
    }

    private void rememberSettings() throws SQLException {
        boolean autoCommit = connection.getAutoCommit();
        boolean readOnly = connection.isReadOnly();
        int isolation = connection.getTransactionIsolation();
        connection.setAutoCommit(true);
        Optional<String> statements = first(Phrase.RESTORE_SETTINGS);
        restoration = () -> {
            connection.setAutoCommit(true);
            connection.setReadOnly(readOnly);
            connection.setTransactionIsolation(isolation);
            for (String statement :
                    statements.map(all -> List.of(all.split("; ", -1))).orElse(List.of())) {
                execute(statement);
            }
            connection.setAutoCommit(autoCommit);
            return this;
        };
    }

    public <T extends @Nullable Object> T run(Work<T> work) {
        try {
            return work.run();
        } catch (SQLException e) {
            throw connections.failure(database, e);
        }
    }

    public Connection connection() {
        return connection;
    }

    public Vendor vendor() {
        return vendor;
    }

    public DatabaseMetaData metadata() throws SQLException {
        return connection.getMetaData();
    }

    /** Makes all queries see one snapshot, and must come before the first. That takes a higher level in H2, and SQLite has no lower one. */
    public void useSnapshotIsolation() throws SQLException {
        int level = vendor == Vendor.H2 ? Connection.TRANSACTION_SERIALIZABLE : Connection.TRANSACTION_REPEATABLE_READ;
        if (metadata().supportsTransactionIsolationLevel(level)) {
            connection.setTransactionIsolation(level);
        }
    }

    /** A statement whose rows are not all fetched at once. */
    public Statement streaming() throws SQLException {
        Statement statement = connection.createStatement();
        statement.setFetchSize(FETCHED_ROWS);
        return statement;
    }

    /** Streams a query's rows with their values exact, which in MariaDB takes a prepared statement. Closing them ends the statement. */
    public ResultSet query(String sql) throws SQLException {
        if (vendor != Vendor.MARIADB) {
            Statement statement = streaming();
            statement.closeOnCompletion();
            return statement.executeQuery(sql);
        }
        PreparedStatement statement = connection.prepareStatement(sql);
        statement.setFetchSize(FETCHED_ROWS);
        statement.closeOnCompletion();
        ResultSet rows = statement.executeQuery();
        if (restoration != null && connection.isReadOnly()) {
            refuseInexact(TableColumn.of(rows));
        }
        return rows;
    }

    /** MariaDB's driver reads these types exactly only with options that a borrowed connection may lack. */
    private void refuseInexact(List<TableColumn> columns) throws SQLException {
        Map<String, String> needs = Map.of(
                "FLOAT", "useServerPrepStmts=true", "BOOLEAN", "tinyInt1isBit=false", "YEAR", "yearIsDateType=false");
        for (TableColumn column : columns) {
            String option = needs.get(column.typeName().replace(" UNSIGNED", ""));
            if (option != null && !metadata().getURL().contains(option)) {
                throw Code.DATABASE_FAILURE.error(
                        "The driver of " + database.shown() + " would not give column " + Text.quote(column.name())
                                + " exactly.",
                        "Add " + option + " to that data source's URL, or cast the column in the query.");
            }
        }
    }

    /** Says whether the statement gave rows. */
    public boolean execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql);
        }
    }

    /** Does nothing where the database lacks the phrase, which may be several statements. */
    public void execute(Phrase phrase, Object... arguments) throws SQLException {
        if (vendor.phrase(phrase).isPresent()) {
            for (String statement : vendor.phrase(phrase).get().split("; ", -1)) {
                execute(Sql.fill(statement, arguments));
            }
        }
    }

    public boolean has(Phrase phrase) {
        return vendor.phrase(phrase).isPresent();
    }

    /** The rows of a phrase's query, as text. There are none where the database lacks the phrase. */
    public List<List<String>> rows(Phrase phrase, String... parameters) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        if (vendor.phrase(phrase).isEmpty()) {
            return rows;
        }
        try (PreparedStatement query =
                connection.prepareStatement(vendor.phrase(phrase).get())) {
            for (int i = 0; i < parameters.length; i++) {
                query.setString(i + 1, parameters[i]);
            }
            for (ResultSet found = query.executeQuery(); found.next(); ) {
                List<String> row = new ArrayList<>();
                for (int i = 1; i <= found.getMetaData().getColumnCount(); i++) {
                    row.add(String.valueOf(found.getString(i)));
                }
                rows.add(row);
            }
        }
        return rows;
    }

    public Optional<String> first(Phrase phrase, String... parameters) throws SQLException {
        return rows(phrase, parameters).stream().map(row -> row.get(0)).findFirst();
    }

    public String quoted(String name) throws SQLException {
        String quote = metadata().getIdentifierQuoteString();
        return quote + name.replace(quote, quote + quote) + quote;
    }

    public String quoted(TableName table) throws SQLException {
        return (table.space().isEmpty() ? "" : quoted(table.space()) + ".") + quoted(table.name());
    }

    /** The columns' names, for a SELECT or an INSERT. */
    public String quoted(List<TableColumn> columns) throws SQLException {
        List<String> names = new ArrayList<>();
        for (TableColumn column : columns) {
            names.add(quoted(column.name()));
        }
        return Sql.list(names);
    }

    public boolean hasSchemas() throws SQLException {
        return metadata().supportsSchemasInTableDefinitions();
    }

    /** The name of a table as the metadata spells it. */
    public TableName name(@Nullable String catalog, @Nullable String schema, String name) throws SQLException {
        return new TableName(
                vendor == Vendor.SQLITE ? "" : Objects.requireNonNullElse(hasSchemas() ? schema : catalog, ""), name);
    }

    private String server() {
        return run(() -> first(Phrase.DATABASE_ID).orElse(connections.address(database)));
    }

    /** Equal for sessions of which one can do the work of all: those of one user on one database. */
    public List<String> login() {
        return List.of(server(), run(() -> String.valueOf(metadata().getUserName())));
    }

    /** The table that "name" or "schema.name" stands for. It need not exist. */
    public TableName locate(String path) {
        return run(() -> {
            List<String> parts =
                    List.of((metadata().storesLowerCaseQuotedIdentifiers() ? path.toLowerCase(Locale.ROOT) : path)
                            .split("\\.", vendor == Vendor.SQLITE ? 1 : 2));
            String name = parts.get(parts.size() - 1);
            for (String part : parts) {
                refuseLong("table", part, metadata().getMaxTableNameLength(), "Choose a shorter name.");
            }
            Optional<String> space = parts.size() > 1 ? Optional.of(parts.get(0)) : first(Phrase.SCHEMA_OF, name);
            TableName given = space.isPresent()
                    ? new TableName(space.get(), name)
                    : name(connection.getCatalog(), connection.getSchema(), name);
            String upperSpace = given.space().toUpperCase(Locale.ROOT);
            return rows(Phrase.SPELLING, given.space(), name, upperSpace, name.toUpperCase(Locale.ROOT)).stream()
                    .map(row -> new TableName(row.get(0), row.get(1)))
                    .min(Comparator.comparing(found -> !found.equals(given)))
                    .orElse(given);
        });
    }

    /** PostgreSQL would cut the name short without a word. */
    public void refuseLong(String what, String name, int limit, String help) {
        if (limit > 0 && vendor.length(name) > limit) {
            throw Code.INVALID_NAME.error(
                    "The " + what + " name " + Text.quote(name) + " has " + vendor.length(name) + " "
                            + vendor.lengthUnit() + ", and this database takes " + limit + " at most.",
                    help);
        }
    }

    /** The tables that a result's columns come straight from, where the database cannot tell what a query has read. */
    public Set<TableName> origins(ResultSetMetaData columns) throws SQLException {
        Set<TableName> tables = new HashSet<>();
        for (int i = 1; !has(Phrase.READ_TABLES) && i <= columns.getColumnCount(); i++) {
            tables.add(name(columns.getCatalogName(i), columns.getSchemaName(i), columns.getTableName(i)));
        }
        return tables;
    }

    /** Notes what a query has just read. */
    public void noteTablesRead(Set<TableName> origins) throws SQLException {
        Set<TableName> tables = new HashSet<>(origins);
        rows(Phrase.READ_TABLES).forEach(row -> tables.add(new TableName(row.get(0), row.get(1))));
        connections.noteRead(server(), tables);
    }

    /** Whether a query of this command has read the table. */
    public boolean wasRead(TableName table) {
        return connections.wasRead(server(), table);
    }

    public void created(TableName table) throws SQLException {
        if (metadata().dataDefinitionCausesTransactionCommit()) {
            dropOnRollback.add(quoted(table));
        }
    }

    /** Runs the deferred constraint checks before the commit, and refuses a transaction that has changed any table but these. */
    public void verify(Collection<TableName> tables) {
        run(() -> {
            execute(Phrase.CHECK_DEFERRED);
            Map<TableName, Boolean> allowed = new LinkedHashMap<>();
            for (List<String> row : rows(Phrase.CHANGED_TABLES).stream()
                    .filter(now -> !changedBefore.contains(now))
                    .toList()) {
                allowed.merge(
                        new TableName(row.get(0), row.get(1)),
                        tables.contains(new TableName(row.get(2), row.get(3))),
                        Boolean::logicalOr);
            }
            allowed.forEach((changed, own) -> {
                if (!own) {
                    throw Code.DATABASE_FAILURE.error(
                            "Replacing the rows of "
                                    + tables.stream().map(TableName::toString).collect(Collectors.joining(", "))
                                    + " would also change table " + changed
                                    + ", through a trigger, a rule or inheritance.",
                            "A sink changes no other table. Give it a table of its own.");
                }
            });
            return this;
        });
    }

    public void commit() {
        // A commit whose answer is lost may still have happened.
        dropOnRollback.clear();
        run(() -> {
            connection.commit();
            return this;
        });
    }

    @Override
    public void close() {
        try (connection) {
            connection.rollback();
            for (String table : dropOnRollback) {
                execute("DROP TABLE " + table);
            }
            if (restoration != null) {
                restoration.run();
            }
        } catch (SQLException lost) {
            /* A lost connection has rolled back by itself. */
        }
    }
}
