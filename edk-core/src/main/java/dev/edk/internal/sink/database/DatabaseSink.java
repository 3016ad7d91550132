package dev.edk.internal.sink.database;

import dev.edk.diagnostic.Location;
import dev.edk.internal.database.Database;
import dev.edk.internal.sink.Inspection;
import dev.edk.internal.sink.Sink;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;

/** A table of a database, whose {@code path} is "name" or "schema.name". */
public record DatabaseSink(String name, Location at, String path, List<Sheet> sheets, boolean exact, Database database)
        implements Sink {
    public DatabaseSink {
        sheets = Sink.checked(name, at, sheets, false);
    }

    @Override
    public Sink with(List<Sheet> sheets, boolean exact) {
        return new DatabaseSink(name, at, path, sheets, exact, database);
    }

    @Override
    public String noun() {
        return "table";
    }

    @Override
    public String place() {
        return path + " in " + database.shown();
    }

    @Override
    public String target(Path base) {
        return database.url() + " " + path.toLowerCase(Locale.ROOT);
    }

    @Override
    public void inspect(Inspection inspection) {
        String noted = "table " + path + " of " + database.url();
        inspection
                .fingerprint(this, noted, inspection.descriptions().apply(sheets.get(0)))
                .ifPresent(
                        fingerprint -> DatabaseDelivery.of(database, inspection).add(this, noted, fingerprint));
    }
}
