package dev.edk.dsl;

import dev.edk.internal.table.RestCatalog;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** The REST catalog of an Iceberg source or sink. */
public final class IcebergCatalog {
    final RestCatalog catalog;

    private IcebergCatalog(Supplier<RestCatalog> catalog) {
        this.catalog = Caller.placing(catalog);
    }

    /** The URL that comes before {@code /v1/}. */
    public static IcebergCatalog at(String uri) {
        return new IcebergCatalog(() -> new RestCatalog(uri, Map.of(), Map.of()));
    }

    /** For a server that holds several catalogs. */
    public IcebergCatalog warehouse(String name) {
        return property("warehouse", name);
    }

    /** A property of Iceberg's REST client, such as "scope" or "oauth2-server-uri". A secret is refused. */
    public IcebergCatalog property(String key, String value) {
        return new IcebergCatalog(
                () -> new RestCatalog(catalog.uri(), with(catalog.properties(), key, value), catalog.secrets()));
    }

    /** Names the environment variable that holds a bearer token when a command runs. */
    public IcebergCatalog tokenFrom(String variable) {
        return secret("token", variable);
    }

    /** Names the environment variable that holds an OAuth2 client's {@code id:secret} when a command runs. */
    public IcebergCatalog credentialFrom(String variable) {
        return secret("credential", variable);
    }

    private IcebergCatalog secret(String key, String variable) {
        return new IcebergCatalog(
                () -> new RestCatalog(catalog.uri(), catalog.properties(), with(catalog.secrets(), key, variable)));
    }

    private static Map<String, String> with(Map<String, String> earlier, String key, String value) {
        Map<String, String> more = new HashMap<>(earlier);
        more.put(key, value);
        return more;
    }
}
