package dev.edk.tests.tables;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.AlreadyExistsException;
import org.apache.iceberg.exceptions.CommitFailedException;
import org.apache.iceberg.exceptions.NoSuchNamespaceException;
import org.apache.iceberg.exceptions.NoSuchTableException;
import org.apache.iceberg.exceptions.NotAuthorizedException;
import org.apache.iceberg.exceptions.ServiceUnavailableException;
import org.apache.iceberg.hadoop.HadoopCatalog;
import org.apache.iceberg.rest.CatalogHandlers;
import org.apache.iceberg.rest.RESTSerializers;
import org.apache.iceberg.rest.requests.CreateTableRequest;
import org.apache.iceberg.rest.requests.UpdateTableRequest;
import org.apache.iceberg.rest.responses.ConfigResponse;
import org.apache.iceberg.rest.responses.ErrorResponse;
import org.apache.iceberg.rest.responses.LoadTableResponse;
import org.apache.iceberg.rest.responses.OAuthTokenResponse;

/** A REST catalog on the loopback address: Iceberg's own handlers of requests, behind the JDK's server. */
final class CatalogServer implements AutoCloseable {
    static final String TOKEN = "dummy-token";
    static final String CLIENT_SECRET = "dummy-secret";

    private static final Map<Class<?>, Integer> STATUSES = Map.of(
            NotAuthorizedException.class, 401,
            NoSuchTableException.class, 404,
            NoSuchNamespaceException.class, 404,
            AlreadyExistsException.class, 409,
            CommitFailedException.class, 409,
            ServiceUnavailableException.class, 503);

    final HadoopCatalog catalog;

    /** Stands around each commit. */
    volatile Function<Supplier<Object>, Object> commits = Supplier::get;

    /** Whether it hangs up on each request. */
    volatile boolean down;

    private final HttpServer server =
            HttpServer.create(new InetSocketAddress(InetAddress.getAllByName("127.0.0.1")[0], 0), 0);
    private final ObjectMapper json = new ObjectMapper()
            .setVisibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            .setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE);

    CatalogServer(Path warehouse) throws IOException {
        catalog = new HadoopCatalog(OtherWriter.HADOOP, warehouse.toString());
        RESTSerializers.registerAll(json);
        server.createContext("/v1/", this::serve);
        server.start();
    }

    String uri() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            if (down) {
                return;
            }
            int status = 200;
            Object response;
            try {
                response = answer(
                        exchange,
                        List.of(exchange.getRequestURI()
                                .getPath()
                                .substring("/v1/".length())
                                .split("/")));
            } catch (RuntimeException e) {
                status = STATUSES.getOrDefault(e.getClass(), 500);
                response = ErrorResponse.builder()
                        .responseCode(status)
                        .withType(e.getClass().getSimpleName())
                        .withMessage(e.getMessage())
                        .build();
            }
            byte[] body = json.writeValueAsBytes(response);
            exchange.getResponseHeaders().add("Connection", "close");
            if (status == 503) {
                exchange.getResponseHeaders().add("Retry-After", "1");
            }
            exchange.sendResponseHeaders(status, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Object answer(HttpExchange exchange, List<String> path) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();
        if (path.get(0).equals("oauth") && new String(body, UTF_8).contains("client_secret=" + CLIENT_SECRET)) {
            return OAuthTokenResponse.builder()
                    .withToken(TOKEN)
                    .withTokenType("Bearer")
                    .build();
        }
        String login = exchange.getRequestHeaders().getFirst("Authorization");
        if (!("Bearer " + TOKEN).equals(login) && !exchange.getRequestHeaders().containsKey("X-Dummy")) {
            throw new NotAuthorizedException("%s is not valid", login);
        }
        if (path.get(0).equals("config")) {
            return ConfigResponse.builder().build();
        }
        Namespace namespace = Namespace.of(path.get(1));
        if (path.size() == 3) {
            CatalogHandlers.namespaceExists(catalog, namespace);
            return CatalogHandlers.stageTableCreate(catalog, namespace, json.readValue(body, CreateTableRequest.class));
        }
        TableIdentifier table = TableIdentifier.of(namespace, path.get(3));
        if (exchange.getRequestMethod().equals("GET")) {
            return LoadTableResponse.builder()
                    .withTableMetadata(
                            ((BaseTable) catalog.loadTable(table)).operations().current())
                    .build();
        }
        UpdateTableRequest update = json.readValue(body, UpdateTableRequest.class);
        return commits.apply(() -> CatalogHandlers.updateTable(catalog, table, update));
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
