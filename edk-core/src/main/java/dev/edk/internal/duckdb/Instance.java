package dev.edk.internal.duckdb;

import dev.edk.diagnostic.Code;
import dev.edk.engine.Settings;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** One running DuckDB, with no file of its own, no server and no network. All its connections share its memory and its threads. */
final class Instance {
    final Memory memory;
    final Path spill;
    final JavaFunctions functions;

    /** A connection fails if two threads run statements on it. Only {@link #functions} does so here, one thread at a time. */
    private final DuckDBConnection first;

    private final String version;
    private final ReadWriteLock turns = new ReentrantReadWriteLock(true);
    private final AtomicLong started = new AtomicLong();
    private final AtomicLong ended = new AtomicLong();

    interface Work<T> {
        T run() throws SQLException;
    }

    /** What an instance is for. */
    enum Role {
        /** It spreads a statement over all threads. */
        MAIN,
        /** It runs each statement on the caller's thread alone, in the memory that the main one leaves. */
        SERIAL,
        /** It can open no file. */
        CONFINED
    }

    Instance(Settings settings, Path spill, Role role) {
        boolean confined = role == Role.CONFINED;
        NativeLibrary.require();
        this.spill = spill.toAbsolutePath();
        memory = new Memory(
                settings.memoryLimit(),
                role != Role.MAIN
                        ? 1
                        : settings.threads().orElse(Runtime.getRuntime().availableProcessors()));
        Properties options = new Properties();
        options.setProperty("autoinstall_known_extensions", "false");
        options.setProperty("autoload_known_extensions", "false");
        // Without a projection above its right side, an outer join is taken to have at most that side's rows,
        // and sums get wrong bounds.
        options.setProperty("disabled_optimizers", "projection_pullup");
        options.setProperty("temp_directory", role == Role.MAIN ? this.spill.toString() : "");
        if (role == Role.SERIAL) {
            options.setProperty("memory_limit", "15%");
        }
        settings.memoryLimit().ifPresent(bytes -> options.setProperty("memory_limit", bytes + "B"));
        options.setProperty("threads", Integer.toString(memory.threads()));
        try {
            first = (DuckDBConnection) new DuckDBDriver().connect("jdbc:duckdb:", options);
            try (Statement statement = first.createStatement()) {
                statement.execute(
                        "SET GLOBAL TimeZone = 'UTC'; SET GLOBAL Calendar = 'gregorian'; SET GLOBAL max_expression_depth = 20000;"
                                + " SET GLOBAL enable_external_file_cache = false"
                                + (confined
                                        ? "; SET enable_external_access = false; SET lock_configuration = true"
                                        : ""));
            }
            version = first.getMetaData().getDatabaseProductVersion();
        } catch (SQLException e) {
            throw DuckErrors.translate(e, this.spill);
        }
        functions = new JavaFunctions(first);
    }

    String version() {
        return version;
    }

    Connection connect() {
        try {
            return first.duplicate();
        } catch (SQLException e) {
            throw DuckErrors.translate(e, spill);
        }
    }

    /** Runs a statement beside those of other connections. If it runs out of memory while they have some, it runs again alone. */
    <T> T run(Work<T> statement) throws SQLException {
        turns.readLock().lock();
        long earlier = ended.get();
        started.incrementAndGet();
        try {
            return statement.run();
        } catch (SQLException e) {
            if (started.get() == earlier + 1 || DuckErrors.translate(e, spill).code() != Code.OUT_OF_MEMORY) {
                throw e;
            }
        } finally {
            ended.incrementAndGet();
            turns.readLock().unlock();
        }
        turns.writeLock().lock();
        try {
            return statement.run();
        } finally {
            turns.writeLock().unlock();
        }
    }

    void detach(String catalog) {
        try (Connection own = connect();
                Statement statement = own.createStatement()) {
            statement.execute("DETACH DATABASE IF EXISTS " + catalog);
        } catch (SQLException e) {
            throw DuckErrors.translate(e, spill);
        }
    }

    void stop() {
        try {
            first.close();
        } catch (SQLException e) {
            throw DuckErrors.translate(e, spill);
        }
    }
}
