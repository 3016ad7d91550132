package dev.edk.tests.s3;

import static dev.edk.tests.Sandbox.problem;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.store.ObjectStore;
import dev.edk.internal.store.StoredObject;
import dev.edk.tests.Sandboxed;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Stores that differ from S3Proxy, as a mock on the loopback address. It holds one object, and ignores ranges and conditions. */
class OtherStoresTest extends Sandboxed {
    private static final Address OBJECT = new Address("s3://mock/a.csv");

    private HttpServer server;
    private ObjectStore store;
    private final String content = "0123456789";
    private volatile String version = "v1";
    private volatile boolean refusesConditions;

    private String endpoint() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    @BeforeEach
    void start() throws IOException {
        // This gives the SDK its made-up credentials.
        S3Server.shared();
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::serve);
        server.start();
        store = OBJECT.store().on(Map.of("region", "us-east-1", "endpoint", endpoint()));
    }

    @AfterEach
    void stop() {
        server.stop(0);
    }

    private void serve(HttpExchange exchange) throws IOException {
        try (exchange) {
            exchange.getRequestBody().readAllBytes();
            var asked = exchange.getRequestHeaders();
            String query = String.valueOf(exchange.getRequestURI().getQuery());
            boolean directory = exchange.getRequestURI().getPath().contains("--x-s3");
            int status = 200;
            String body = content;
            if (query.startsWith("session")) {
                body =
                        "<CreateSessionResult><Credentials><AccessKeyId>a</AccessKeyId><SecretAccessKey>b</SecretAccessKey>"
                                + "<SessionToken>c</SessionToken><Expiration>2999-01-01T00:00:00Z</Expiration></Credentials></CreateSessionResult>";
            } else if ((directory && asked.containsKey("Content-MD5"))
                    || (refusesConditions && asked.containsKey("If-None-Match"))) {
                status = 501;
                body = "<Error><Code>NotImplemented</Code></Error>";
            } else if (exchange.getRequestURI().getPath().endsWith("new")
                    && exchange.getRequestMethod().matches("GET|HEAD")) {
                status = 404;
                body = "<Error><Code>NoSuchKey</Code></Error>";
            } else if (exchange.getRequestMethod().equals("POST")) {
                body = "<Result><UploadId>1</UploadId><ETag>v2</ETag></Result>";
            }
            exchange.getResponseHeaders().add("ETag", '"' + version + '"');
            exchange.getResponseHeaders().add("Content-Length", "" + body.length());
            boolean head = exchange.getRequestMethod().equals("HEAD");
            exchange.sendResponseHeaders(status, head ? -1 : body.length());
            exchange.getResponseBody().write(head ? new byte[0] : body.getBytes(UTF_8));
        }
    }

    @Test
    void aDirectoryBucketIsWrittenWholeAndInParts() {
        Address address = new Address("s3://mock--use1-az4--x-s3/new");
        Path file = box.write("a", "abc");
        assertThat(store.create(address, file)).contains(new StoredObject(address, 3, "v1"));
        try (ObjectStore.Upload upload = store.stage(address, file)) {
            assertThat(upload.publish(Optional.empty())).contains(new StoredObject(address, 3, "v2"));
        }
    }

    @Test
    void aStoreWithoutConditionalWritesIsToldSo() {
        refusesConditions = true;
        assertThat(problem(() -> store.create(new Address("s3://mock/new"), box.write("a", "abc")))
                        .render("error"))
                .contains("conditional writes", "If-None-Match")
                .doesNotContain("Try again");
    }

    @Test
    void aReplyOfAnotherRangeOrVersionIsRefused() {
        StoredObject object = store.get(OBJECT);
        assertThat(store.bytes(object)).asString(UTF_8).isEqualTo("0123456789");
        assertThat(problem(() -> store.read(object, 4, new byte[2], 0, 2)).message())
                .contains("ignored the Range");
        version = "v2";
        Diagnostic replaced = problem(() -> store.bytes(object));
        assertThat(replaced.code()).as(replaced.toString()).isEqualTo(Code.FILE_CHANGED);
    }

    /** A table's log gives only an address and a size. */
    @Test
    void theCacheTellsVersionsAndServersApart() {
        Bucket bucket = S3Server.shared().bucket();
        StoredObject logged = StoredObject.immutable(new Address(bucket.url("part-0")), 10);
        ObjectCache cache = new ObjectCache(box.root.resolve("cache"), 1000);
        for (String rows : new String[] {"first rows", "other rows"}) {
            bucket.put("part-0", rows);
            try (Lease lease = cache.lease()) {
                assertThat(lease.file(logged)).hasContent(rows);
            }
        }

        version = logged.address().store().get(logged.address()).version();
        String shared = System.setProperty("aws.endpointUrlS3", endpoint());
        try (Lease lease = cache.lease()) {
            assertThat(lease.file(logged)).hasContent(content);
        } finally {
            System.setProperty("aws.endpointUrlS3", shared);
        }
    }
}
