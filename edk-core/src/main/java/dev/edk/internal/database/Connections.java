package dev.edk.internal.database;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.engine.Settings;
import dev.edk.internal.database.DatabaseSession.TableName;
import dev.edk.internal.folder.Listing;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.sql.SQLNonTransientConnectionException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Opens the JDBC connections of one command, remembers the tables that its queries read, and keeps passwords out of failures. */
public final class Connections {
    /** What a session is for. */
    enum Use {
        READ,
        INSPECT,
        WRITE
    }

    private final Settings settings;
    private final Path base;
    private final Set<Map.Entry<String, TableName>> read = ConcurrentHashMap.newKeySet();

    /** The relative path of a database file starts at {@code base}. */
    public Connections(Settings settings, Path base) {
        this.settings = settings;
        this.base = base;
    }

    /** Opens a session that looks at a sink's tables, and makes no database. It waits so long for a lock. */
    public DatabaseSession inspecting(Database database, Duration lockTimeout) {
        return DatabaseSession.open(this, database, Use.INSPECT, lockTimeout);
    }

    public DatabaseSession writing(Database database, Duration lockTimeout) {
        return DatabaseSession.open(this, database, Use.WRITE, lockTimeout);
    }

    public DatabaseSession reading(Database database) {
        return DatabaseSession.open(this, database, Use.READ, Duration.ZERO);
    }

    /** Equal for URLs of one file. */
    String address(Database database) {
        return EmbeddedUrl.of(database.url(), base)
                .map(url -> Listing.real(url.file()).toString())
                .orElse(database.url());
    }

    void noteRead(String server, Set<TableName> tables) {
        tables.forEach(table -> read.add(Map.entry(server, table)));
    }

    boolean wasRead(String server, TableName table) {
        return read.contains(Map.entry(server, table));
    }

    private Optional<String> password(Database database) {
        return database.passwordVariable().map(settings.environment());
    }

    Connection open(Database database, Use use) throws SQLException {
        if (database.dataSourceName().isPresent()) {
            String name = database.dataSourceName().get();
            return Optional.ofNullable(settings.dataSources().get(name))
                    .orElseThrow(() -> Code.MISSING_VARIABLE
                            .because("There is no data source " + Text.quote(name) + ".")
                            .withHelp("Only a program has one. Make this change there, with Settings.withDataSource("
                                    + Text.quote(name) + ", source).")
                            .suggesting(name, settings.dataSources().keySet())
                            .error())
                    .getConnection();
        }
        Properties login = new Properties();
        database.user().ifPresent(user -> login.setProperty("user", user));
        database.passwordVariable().ifPresent(variable -> {
            String password = password(database)
                    .orElseThrow(() -> Code.MISSING_VARIABLE.error(
                            "The environment variable " + variable + " is not set.",
                            "Set it to the password of " + database.shown() + "."));
            login.setProperty("password", password);
        });
        String url = database.url();
        if (url.startsWith("jdbc:mariadb:")) {
            // In the replies to a plain statement, a FLOAT has only six digits.
            login.setProperty("useServerPrepStmts", "true");
        }
        if (use == Use.READ && url.startsWith("jdbc:mariadb:")) {
            // The driver would give true for any TINYINT(1) but 0, and a date for a year.
            login.putAll(Map.of("tinyInt1isBit", "false", "yearIsDateType", "false"));
        }
        Driver driver = Drivers.of(database);
        Optional<String> embedded = EmbeddedUrl.of(url, base).map(file -> located(file, use));
        return driver.connect(embedded.orElse(url), login);
    }

    private static String located(EmbeddedUrl url, Use use) {
        if (Files.exists(url.file())) {
            return url.absolute();
        }
        if (use == Use.READ) {
            throw Code.FILE_NOT_FOUND.error("There is no database " + url.file() + ".");
        }
        if (use == Use.INSPECT) {
            return url.inMemory();
        }
        try {
            Files.createDirectories(requireNonNull(url.file().getParent()));
        } catch (IOException e) {
            throw EdkException.io("write " + url.file(), e);
        }
        return url.absolute();
    }

    EdkException failure(Database database, SQLException failure) {
        SQLException cause = Objects.requireNonNullElse(failure.getNextException(), failure);
        String message = database.withoutParameters(String.valueOf(cause.getMessage()));
        Code code = stateOf(cause).matches("(?s)(23|\\[SQLITE_CONSTRAINT).*")
                ? Code.CONSTRAINT_VIOLATED
                : Code.DATABASE_FAILURE;
        Diagnostic problem = code.because(database.shown() + " says: "
                + password(database)
                        .filter(secret -> !secret.isEmpty())
                        .map(secret -> message.replace(secret, "***"))
                        .orElse(message));
        return help(cause)
                .or(() -> database.dataSourceName()
                        .map(any -> "Check the data source and its pool, and try again.")
                        .filter(any -> problem.code() == Code.DATABASE_FAILURE))
                .map(problem::withHelp)
                .orElse(problem)
                .error();
    }

    /** The standard's SQLSTATE. SQLite has none, and starts its messages with codes of its own. */
    private static String stateOf(SQLException failure) {
        return Objects.requireNonNullElse(failure.getSQLState(), String.valueOf(failure.getMessage()));
    }

    private static Optional<String> help(SQLException failure) {
        String state = stateOf(failure);
        if (state.startsWith("28")) {
            return Optional.of("Check the user, and the variable that holds the password.");
        }
        if (state.matches("(?s)(55P03|HYT00|40|90020|\\[SQLITE_BUSY).*")) {
            return Optional.of(
                    "Another connection holds a lock. Try again when it has finished, or for a sink raise --lock-timeout.");
        }
        if (state.matches("(08|57P0|70100).*") || failure instanceof SQLNonTransientConnectionException) {
            return Optional.of(
                    "The connection could not be made, or was lost. Check that the database is running at this URL, and try again.");
        }
        if (state.equals("54000")) {
            return Optional.of("If a key is too long for an index, drop that index.");
        }
        if (state.startsWith("22")) {
            return Optional.of("Correct the values, or the column or the constraint that refuses them.");
        }
        return Optional.of(
                        "Correct the query or the grants. If the table has changed, `edk codegen URL --table NAME` shows its columns now.")
                .filter(help -> state.matches("(?s)(42|\\[SQLITE_ERROR).*"));
    }
}
