package dev.edk.cli.command;

import dev.edk.diagnostic.Code;
import dev.edk.graph.FileFormat;
import dev.edk.internal.store.Address;
import dev.edk.internal.table.RestCatalog;
import dev.edk.internal.table.TableFolder;
import dev.edk.internal.table.TableName;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Finds the Iceberg or Delta table that an argument names: by its location, or in a catalog. */
final class TableOption {
    @Option(
            names = "--catalog",
            paramLabel = "URL",
            description = "The Iceberg REST catalog of a table that is given as namespace.name.")
    @Nullable
    String catalog;

    @Option(
            names = "--catalog-property",
            paramLabel = "KEY=VALUE",
            description = "Of that catalog, as in warehouse=main.")
    Map<String, String> properties = new TreeMap<>();

    @Option(
            names = "--token-from",
            paramLabel = "VARIABLE",
            description = "The environment variable that holds the catalog's token.")
    @Nullable
    String token;

    @Option(
            names = "--credential-from",
            paramLabel = "VARIABLE",
            description = "The environment variable that holds its client's id:secret.")
    @Nullable
    String credential;

    /** Empty for a plain file. */
    Optional<TableName> table(String input) {
        Map<String, String> secrets = new HashMap<>();
        Optional.ofNullable(token).ifPresent(variable -> secrets.put("token", variable));
        Optional.ofNullable(credential).ifPresent(variable -> secrets.put("credential", variable));
        if (catalog != null) {
            return Optional.of(new TableName(
                    TableName.Format.ICEBERG, input, Optional.of(new RestCatalog(catalog, properties, secrets))));
        }
        if (!secrets.isEmpty() || !properties.isEmpty()) {
            throw Code.INVALID_USAGE.error("A catalog's options are given, but no catalog.", "Add --catalog URL.");
        }
        // Reading an object takes no right to list its bucket.
        return FileFormat.of(input).isPresent() && !TableFolder.isMetadata(input)
                ? Optional.empty()
                : TableFolder.format(Address.of(Path.of(""), input))
                        .map(format -> new TableName(format, input, Optional.empty()));
    }
}
