package dev.edk.internal.format.database;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Text;
import dev.edk.internal.format.database.Vendor.Phrase;
import dev.edk.internal.graph.Database;
import dev.edk.internal.sql.Sql;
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
    private final Connections connections;
    private final Database database;
    private final Connection connection;
    private final Vendor vendor;
    /** Tables that a rollback would leave behind, since the database commits on DDL. */
    private final List<String> provisional = new ArrayList<>();

    /** A table. Its space is its schema or, in a database without schemas, its catalog. */
    public record TableName(String space, String name) {
        @Override
        public String toString() {
            return Text.quote(space.isEmpty() ? name : space + "." + name);
        }
    }

    interface Work<T extends @Nullable Object> {
        T run() throws SQLException;
    }

    private DatabaseSession(Connections connections, Database database, Connection connection) throws SQLException {
        this.connections = connections;
        this.database = database;
        this.connection = connection;
        vendor = Vendor.of(connection);
    }

    /** Without a timeout for its locks, the session only reads. */
    static DatabaseSession open(Connections connections, Database database, Optional<Duration> lockTimeout) {
        try {
            Connection connection = connections.open(database);
            try {
                DatabaseSession session = new DatabaseSession(connections, database, connection);
                // Before any transaction, whose rollback would undo these.
                session.execute(Phrase.USE_UTC);
                if (lockTimeout.isPresent()) {
                    session.execute(
                            Phrase.PREPARE_WRITER,
                            Math.min(1_000_000, Math.max(1, lockTimeout.get().toSeconds())));
                }
                connection.setAutoCommit(false);
                connection.setReadOnly(lockTimeout.isEmpty());
                if (lockTimeout.isEmpty()) {
                    session.execute(Phrase.READ_ONLY);
                }
                return session;
            } catch (SQLException e) {
                connection.close();
                throw e;
            }
        } catch (SQLException e) {
            throw connections.failure(database, e);
        }
    }

    <T extends @Nullable Object> T run(Work<T> work) {
        try {
            return work.run();
        } catch (SQLException e) {
            throw connections.failure(database, e);
        }
    }

    Connection connection() {
        return connection;
    }

    Vendor vendor() {
        return vendor;
    }

    DatabaseMetaData metadata() throws SQLException {
        return connection.getMetaData();
    }

    /** Says whether the statement gave rows. */
    boolean execute(String sql) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            return statement.execute(sql);
        }
    }

    /** Does nothing where the database lacks the phrase. */
    void execute(Phrase phrase, Object... arguments) throws SQLException {
        if (vendor.phrase(phrase).isPresent()) {
            execute(Sql.fill(vendor.phrase(phrase).get(), arguments));
        }
    }

    /** The rows of a phrase's query, as text. There are none where the database lacks the phrase. */
    List<List<String>> rows(Phrase phrase, String... parameters) throws SQLException {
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

    Optional<String> first(Phrase phrase, String... parameters) throws SQLException {
        return rows(phrase, parameters).stream().map(row -> row.get(0)).findFirst();
    }

    String quoted(String name) throws SQLException {
        String quote = metadata().getIdentifierQuoteString();
        return quote + name.replace(quote, quote + quote) + quote;
    }

    String quoted(TableName table) throws SQLException {
        return (table.space().isEmpty() ? "" : quoted(table.space()) + ".") + quoted(table.name());
    }

    boolean hasSchemas() throws SQLException {
        return metadata().supportsSchemasInTableDefinitions();
    }

    /** The name of a table as the metadata spells it. */
    TableName name(@Nullable String catalog, @Nullable String schema, String name) throws SQLException {
        return new TableName(Objects.requireNonNullElse(hasSchemas() ? schema : catalog, ""), name);
    }

    private String server() {
        return run(() -> first(Phrase.DATABASE_ID).orElse(database.url()));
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
                            .split("\\.", 2));
            String name = parts.get(parts.size() - 1);
            for (String part : parts) {
                refuseLong("table", part, metadata().getMaxTableNameLength(), "Choose a shorter name.");
            }
            Optional<String> space = parts.size() > 1 ? Optional.of(parts.get(0)) : first(Phrase.SCHEMA_OF, name);
            return space.isPresent()
                    ? new TableName(space.get(), name)
                    : name(connection.getCatalog(), connection.getSchema(), name);
        });
    }

    /** PostgreSQL would cut the name short without a word. */
    void refuseLong(String what, String name, int limit, String help) {
        if (limit > 0 && vendor.length(name) > limit) {
            throw Code.INVALID_NAME
                    .because("The " + what + " name " + Text.quote(name) + " has " + vendor.length(name) + " "
                            + vendor.lengthUnit() + ", and this database takes " + limit + " at most.")
                    .withHelp(help)
                    .error();
        }
    }

    /** Notes what a query has just read: in PostgreSQL every table, and elsewhere those that its columns come straight from. */
    void noteTablesRead(ResultSetMetaData columns) throws SQLException {
        Set<TableName> tables = new HashSet<>();
        rows(Phrase.READ_TABLES).forEach(row -> tables.add(new TableName(row.get(0), row.get(1))));
        if (vendor.phrase(Phrase.READ_TABLES).isEmpty()) {
            for (int i = 1; i <= columns.getColumnCount(); i++) {
                tables.add(name(columns.getCatalogName(i), columns.getSchemaName(i), columns.getTableName(i)));
            }
        }
        connections.noteRead(server(), tables);
    }

    /** Whether a query of this command has read the table. */
    public boolean wasRead(TableName table) {
        return connections.wasRead(server(), table);
    }

    void created(TableName table) throws SQLException {
        if (metadata().dataDefinitionCausesTransactionCommit()) {
            provisional.add(quoted(table));
        }
    }

    /** Meets now whatever would stop the commit, and refuses a transaction that has changed any table but these. */
    public void verify(Collection<TableName> tables) {
        run(() -> {
            execute(Phrase.CHECK_DEFERRED);
            Map<TableName, Boolean> allowed = new LinkedHashMap<>();
            for (List<String> row : rows(Phrase.CHANGED_TABLES)) {
                allowed.merge(
                        new TableName(row.get(0), row.get(1)),
                        tables.contains(new TableName(row.get(2), row.get(3))),
                        Boolean::logicalOr);
            }
            allowed.forEach((changed, own) -> {
                if (!own) {
                    throw Code.DATABASE_FAILURE
                            .because("Replacing the rows of "
                                    + tables.stream().map(TableName::toString).collect(Collectors.joining(", "))
                                    + " would also change table " + changed
                                    + ", through a trigger, a rule or inheritance.")
                            .withHelp("A sink changes no other table. Give it a table of its own.")
                            .error();
                }
            });
            return this;
        });
    }

    public void commit() {
        // A commit whose answer is lost may still have happened.
        provisional.clear();
        run(() -> {
            connection.commit();
            return this;
        });
    }

    @Override
    public void close() {
        try (connection) {
            connection.rollback();
            for (String table : provisional) {
                execute("DROP TABLE " + table);
            }
        } catch (SQLException lost) {
            /* A lost connection has rolled back by itself. */
        }
    }
}
