package dev.edk.internal.duckdb;

import dev.edk.internal.sql.Quoting;
import java.nio.file.Path;
import java.util.Map;

/** A new DuckDB database file, which an engine fills with tables. It is whole once it is finished. */
public final class DatabaseFile {
    private static final Quoting QUOTING = Quoting.STANDARD;

    private final DuckDb engine;
    private final String catalog;

    /** The format is that of DuckDB 1.0, since the drivers of other tools lag behind. */
    public DatabaseFile(DuckDb engine, Path file) {
        this.engine = engine;
        catalog = engine.attach(file.toAbsolutePath().toString(), " (TYPE duckdb, STORAGE_VERSION 'v1.0.0')");
    }

    /** The log that DuckDB keeps beside a database while a program writes to it, and replays into whatever file it finds there. */
    public static Path log(Path file) {
        return file.resolveSibling(file.getFileName() + ".wal");
    }

    /** Adds a table of a query's rows, and counts them. {@code comments} go by column. */
    public long add(String name, String select, Map<String, String> comments) {
        String table = catalog + ".main." + QUOTING.name(name);
        engine.execute("CREATE TABLE " + table + " AS " + select);
        comments.forEach((column, text) -> engine.execute("COMMENT ON COLUMN " + table + "." + QUOTING.name(column)
                + " IS " + QUOTING.text(text.replace('\0', ' '))));
        return engine.count(table);
    }

    public void finish() {
        engine.execute("CHECKPOINT " + catalog + "; DETACH " + catalog);
    }
}
