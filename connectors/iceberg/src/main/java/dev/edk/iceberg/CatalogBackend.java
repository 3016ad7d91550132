package dev.edk.iceberg;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.connector.Connector;
import dev.edk.internal.table.RestCatalog;
import dev.edk.internal.table.TableAccess;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.CatalogProperties;
import org.apache.iceberg.HasTableOperations;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableOperations;
import org.apache.iceberg.Transaction;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.SessionCatalog.SessionContext;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.CommitStateUnknownException;
import org.apache.iceberg.exceptions.ForbiddenException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NoSuchWarehouseException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.RESTException;
import org.apache.iceberg.rest.HTTPClient;
import org.apache.iceberg.rest.RESTCatalogProperties;
import org.apache.iceberg.rest.RESTSessionCatalog;
import org.apache.iceberg.rest.RESTUtil;
import org.jspecify.annotations.Nullable;

/** A table of a REST catalog. Its files are reached as any others are, and not with credentials that the catalog offers. */
final class CatalogBackend extends TableBackend {
    private final RestCatalog catalog;
    private final TableIdentifier name;
    private final Map<String, String> secrets = new HashMap<>();
    private @Nullable RESTSessionCatalog session;

    CatalogBackend(Connector connector, TableAccess access) {
        super(connector, access);
        catalog = access.table().catalog().orElseThrow();
        name = TableIdentifier.parse(access.table().name());
        catalog.secrets().forEach((key, variable) -> {
            String secret = access.variable(variable)
                    .orElseThrow(() -> Code.MISSING_VARIABLE.error(
                            "The environment variable " + variable + " is not set.",
                            "Set it to the " + key + " for " + catalog.uri() + "."));
            secrets.put(key, secret);
        });
    }

    private Catalog connected() {
        if (session == null) {
            Map<String, String> properties = new HashMap<>(Map.of(
                    RESTCatalogProperties.METRICS_REPORTING_ENABLED,
                    "false",
                    "rest.client.max-retries",
                    "2",
                    "rest.client.connection-timeout-ms",
                    "10000",
                    "rest.client.socket-timeout-ms",
                    "60000"));
            properties.putAll(catalog.properties());
            properties.putAll(secrets);
            properties.put(CatalogProperties.URI, catalog.uri());
            session = new RESTSessionCatalog(
                    config -> HTTPClient.builder(config)
                            .uri(config.get(CatalogProperties.URI))
                            .withHeaders(RESTUtil.configHeaders(config))
                            .build(),
                    (context, config) -> io);
            session.initialize("edk", properties);
        }
        return session.asCatalog(SessionContext.createEmpty());
    }

    @Override
    TableMetadata readable() {
        return writeable()
                .orElseThrow(() -> Code.FILE_NOT_FOUND.error(
                        "The catalog " + catalog.uri() + " has no table " + Text.quote(name.toString()) + ".",
                        "Correct its namespace and name, or the catalog's warehouse."))
                .current();
    }

    @Override
    Optional<TableOperations> writeable() {
        Catalog tables = connected();
        try {
            TableOperations table = ((HasTableOperations) tables.loadTable(name)).operations();
            supported(table.current());
            return Optional.of(table);
        } catch (NoSuchTableException | NoSuchNamespaceException e) {
            return Optional.empty();
        }
    }

    @Override
    Transaction create(Schema schema, PartitionSpec spec) {
        return connected().buildTable(name, schema).withPartitionSpec(spec).createTransaction();
    }

    @Override
    Diagnostic problem(RuntimeException thrown, String words) {
        String said = Text.shorten(
                secrets.values().stream()
                        .flatMap(secret -> Stream.of(secret, secret.substring(secret.indexOf(':') + 1)))
                        .filter(secret -> !secret.isEmpty())
                        .reduce(words, (text, secret) -> text.replace(secret, "***")),
                300);
        String start = "The catalog " + catalog.uri() + " ";
        if (thrown instanceof NoSuchNamespaceException) {
            return Code.CATALOG_FAILURE
                    .because(start + "has no namespace "
                            + Text.quote(name.namespace().toString()) + ".")
                    .withHelp("Create the namespace, or correct the table's name.");
        }
        if (thrown instanceof NotAuthorizedException || thrown instanceof ForbiddenException) {
            String variables = String.join(" and ", catalog.secrets().values());
            String help = secrets.isEmpty()
                    ? "Log in with .tokenFrom(\"VARIABLE\") or .credentialFrom(\"VARIABLE\")."
                    : "Check " + variables + ", and that user's rights to the table.";
            return Code.CATALOG_FAILURE
                    .because(start + "denies access to " + name + ": " + said)
                    .withHelp(help);
        }
        if (thrown instanceof CommitStateUnknownException) {
            return Code.CATALOG_FAILURE
                    .because(start + "did not say whether it took the new snapshot of " + name + ": " + said)
                    .withHelp("Deploy again, which is right in either case.");
        }
        if (thrown instanceof RESTException || thrown instanceof NoSuchWarehouseException) {
            return Code.CATALOG_FAILURE.because(start
                    + (thrown.getCause() instanceof IOException ? "cannot be reached for " : "failed a request for ")
                    + name + ": " + said);
        }
        return super.problem(thrown, said);
    }

    @Override
    public void close() {
        try {
            if (session != null) {
                session.close();
            }
        } catch (IOException e) {
            /* Every request has had its answer. */
        }
    }
}
