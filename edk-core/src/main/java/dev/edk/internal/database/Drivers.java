package dev.edk.internal.database;

import dev.edk.diagnostic.Code;
import dev.edk.internal.connector.Connectors;
import java.sql.Driver;
import java.sql.SQLException;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;

/** Finds the JDBC driver of a URL. */
final class Drivers {
    /** The optional modules that name a driver, each called as its URLs are, with that driver's artifact. */
    private static final Map<String, String> FETCHABLE = Map.of(
            "mariadb", "org.mariadb.jdbc:mariadb-java-client",
            "sqlite", "org.xerial:sqlite-jdbc",
            "h2", "com.h2database:h2");

    private Drivers() {}

    /** The thread's class loader comes first, where a project's own libraries are. */
    static Driver of(Database database) throws SQLException {
        String url = database.url();
        Optional<Driver> driver = among(ServiceLoader.load(Driver.class), url);
        Optional<String> module = FETCHABLE.keySet().stream()
                .filter(name -> url.startsWith("jdbc:" + name + ":"))
                .findFirst();
        if (driver.isEmpty()) {
            Optional<ClassLoader> fetched = module.flatMap(Connectors::libraries);
            driver = fetched.isPresent() ? among(ServiceLoader.load(Driver.class, fetched.get()), url) : driver;
        }
        return driver.orElseThrow(
                () -> Code.DATABASE_FAILURE.error(
                        "No JDBC driver takes " + database.shown() + ".",
                        module.map(name -> "Add the dependency " + FETCHABLE.get(name) + ".")
                                .orElse(
                                        "Correct the URL, or add the driver to the project's dependencies or to EDK_CLASSPATH.")));
    }

    private static Optional<Driver> among(Iterable<Driver> drivers, String url) throws SQLException {
        for (Driver driver : drivers) {
            if (driver.acceptsURL(url)) {
                return Optional.of(driver);
            }
        }
        return Optional.empty();
    }
}
