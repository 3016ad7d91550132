package dev.edk.internal.format.database;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.format.database.DatabaseSession.TableName;
import dev.edk.internal.graph.Database;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens the JDBC connections of one command, remembers the tables that its queries read, and keeps passwords out of failures. */
public final class Connections {
    private final Function<String, @Nullable String> environment;
    private final Set<Map.Entry<String, TableName>> read = ConcurrentHashMap.newKeySet();

    public Connections(Function<String, @Nullable String> environment) {
        this.environment = environment;
    }

    /** Opens a session that waits so long for a lock. */
    public DatabaseSession writing(Database database, Duration lockTimeout) {
        return DatabaseSession.open(this, database, Optional.of(lockTimeout));
    }

    DatabaseSession reading(Database database) {
        return DatabaseSession.open(this, database, Optional.empty());
    }

    void noteRead(String server, Set<TableName> tables) {
        tables.forEach(table -> read.add(Map.entry(server, table)));
    }

    boolean wasRead(String server, TableName table) {
        return read.contains(Map.entry(server, table));
    }

    private Optional<String> password(Database database) {
        return database.passwordVariable().map(environment);
    }

    /** The driver is looked for on the thread's class loader too, where a project's own libraries are. */
    Connection open(Database database) throws SQLException {
        Properties login = new Properties();
        database.user().ifPresent(user -> login.setProperty("user", user));
        database.passwordVariable()
                .ifPresent(variable -> login.setProperty(
                        "password",
                        password(database)
                                .orElseThrow(() -> Code.MISSING_VARIABLE
                                        .because("The environment variable " + variable + " is not set.")
                                        .withHelp("Set it to the password of " + database.url() + ".")
                                        .error())));
        for (Driver driver : ServiceLoader.load(Driver.class)) {
            if (driver.acceptsURL(database.url())) {
                return driver.connect(database.url(), login);
            }
        }
        throw Code.DATABASE_FAILURE
                .because("No JDBC driver takes " + database.url() + ".")
                .withHelp("Correct the URL, or add the driver to the project's pom.xml or to EDK_CLASSPATH.")
                .error();
    }

    EdkException failure(Database database, SQLException failure) {
        String message = String.valueOf(
                Objects.requireNonNullElse(failure.getNextException(), failure).getMessage());
        return Code.DATABASE_FAILURE
                .because(database.url() + " says: "
                        + password(database)
                                .filter(secret -> !secret.isEmpty())
                                .map(secret -> message.replace(secret, "***"))
                                .orElse(message))
                .error();
    }
}
