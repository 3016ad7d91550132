package dev.edk.format;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.graph.Database;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.ServiceLoader;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Opens JDBC connections, and keeps passwords out of what their failures say. */
public record Connections(Function<String, @Nullable String> environment) {
    private Optional<String> password(Database database) {
        return database.passwordVariable().map(environment);
    }

    /** The driver is looked for on the thread's class loader too, where a project's own libraries are. The connection does not auto-commit. */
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
                Connection connection = driver.connect(database.url(), login);
                connection.setAutoCommit(false);
                return connection;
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
