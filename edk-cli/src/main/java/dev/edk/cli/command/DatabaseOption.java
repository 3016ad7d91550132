package dev.edk.cli.command;

import dev.edk.codegen.inference.QueryInference;
import dev.edk.codegen.inference.SchemaInference;
import dev.edk.diagnostic.Code;
import dev.edk.engine.Settings;
import dev.edk.internal.database.Connections;
import dev.edk.internal.database.Database;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What {@code edk codegen} reads of a database. */
final class DatabaseOption {
    @Option(
            names = "--table",
            paramLabel = "NAME",
            description = "Of a database: a table or a view, as name or schema.name.")
    @Nullable
    String table;

    @Option(names = "--query", paramLabel = "SQL", description = "Of a database: the query of the source.")
    @Nullable
    String query;

    @Option(names = "--user", paramLabel = "NAME", description = "Of a database.")
    @Nullable
    String user;

    @Option(
            names = "--password-from",
            paramLabel = "VARIABLE",
            description = "The environment variable that holds the user's password.")
    @Nullable
    String password;

    static boolean isUrl(String input) {
        return input.startsWith("jdbc:");
    }

    /** What a record is named after. */
    String stem() {
        return table == null ? "Result" : table.substring(table.lastIndexOf('.') + 1);
    }

    SchemaInference schema(String url) {
        Database database = new Database(url, Optional.ofNullable(user), Optional.ofNullable(password));
        Connections connections = new Connections(Settings.defaults(), Path.of(""));
        if (table != null && query == null) {
            return QueryInference.ofTable(connections, database, table);
        }
        if (query != null && table == null) {
            return QueryInference.ofQuery(connections, database, query);
        }
        throw Code.INVALID_USAGE.error(
                "A database takes either --table or --query.", "Name what the record is for, as in --table orders.");
    }
}
