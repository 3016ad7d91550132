package dev.edk.tests.s3;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.tests.Sandbox;
import dev.edk.tests.s3.Relay.Fate;
import dev.edk.tests.s3.Relay.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** A bucket of a test's own. The test reaches it by plain HTTP, without the product or the SDK, and past the {@link Relay}. */
public final class Bucket {
    private static final HttpClient HTTP =
            HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

    private final String name;
    private final int port;
    private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
    private final Queue<Relay.Work> held = new ConcurrentLinkedQueue<>();
    private final AtomicLong sent = new AtomicLong();
    private final AtomicLong received = new AtomicLong();
    private volatile Function<Request, Fate> rule = any -> Fate.PASS;

    Bucket(String name, int port, Relay relay) {
        this.name = name;
        this.port = port;
        relay.rule(name, new Relay.Rule() {
            @Override
            public Fate of(Request request) {
                requests.add(request);
                return rule.apply(request);
            }

            @Override
            public void hold(Relay.Work delivery) {
                held.add(delivery);
            }

            @Override
            public void count(long up, long down) {
                sent.addAndGet(up);
                received.addAndGet(down);
            }
        });
        send("PUT", "", "", new byte[0]);
    }

    public String url(String key) {
        return "s3://" + name + "/" + key;
    }

    public void put(String key, String content) {
        put(key, content.getBytes(UTF_8));
    }

    public void put(String key, byte[] content) {
        send("PUT", key, "", content);
    }

    /** Uploads what DuckDB writes for a query. */
    public void putParquet(String key, String query) {
        try {
            Path file = Files.createTempFile("edk-test-", ".parquet");
            Sandbox.duck("COPY (" + query + ") TO '" + file + "' (FORMAT parquet)");
            put(key, Files.readAllBytes(file));
            Files.delete(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public byte[] bytes(String key) {
        return send("GET", key, "", new byte[0]);
    }

    public String text(String key) {
        return new String(bytes(key), UTF_8);
    }

    public void delete(String key) {
        send("DELETE", key, "", new byte[0]);
    }

    /** The first thousand. */
    public List<String> keys() {
        return keysIn("");
    }

    /** The keys of uploads that were neither completed nor aborted. */
    public List<String> uploads() {
        return keysIn("?uploads");
    }

    private List<String> keysIn(String listing) {
        return Pattern.compile("<Key>(.*?)</Key>")
                .matcher(new String(send("GET", "", listing, new byte[0]), UTF_8))
                .results()
                .map(key -> key.group(1))
                .filter(key -> !key.endsWith("/"))
                .toList();
    }

    /** The product's requests since this was last asked. */
    public List<Request> requests() {
        List<Request> seen = List.copyOf(requests);
        requests.clear();
        return seen;
    }

    /** The product's requests and their bytes, with the headers. */
    public record Traffic(List<Request> requests, long sent, long received) {}

    public Traffic traffic(Runnable work) {
        requests.clear();
        sent.set(0);
        received.set(0);
        work.run();
        return new Traffic(requests(), sent.get(), received.get());
    }

    /** Lets the requests arrive whose fate was {@link Fate#HOLD}. */
    public void deliverHeld() throws IOException {
        while (!held.isEmpty()) {
            held.remove().run();
        }
    }

    /** From now on, in place of any earlier one. */
    public void rule(Function<Request, Fate> next) {
        rule = next;
    }

    public void always(Predicate<Request> which, Fate fate) {
        rule = request -> which.test(request) ? fate : Fate.PASS;
    }

    /** For the next such request alone. */
    public void once(Predicate<Request> which, Fate fate) {
        AtomicInteger seen = new AtomicInteger();
        always(which.and(request -> seen.getAndIncrement() == 0), fate);
    }

    /** Lets another writer in just before the next such request. */
    public void before(Predicate<Request> which, Runnable work) {
        AtomicInteger seen = new AtomicInteger();
        rule = request -> {
            if (which.test(request) && seen.getAndIncrement() == 0) {
                work.run();
            }
            return Fate.PASS;
        };
    }

    public void heal() {
        rule = any -> Fate.PASS;
    }

    /** Signed in S3's older way, which takes a few lines. */
    private byte[] send(String method, String key, String query, byte[] body) {
        String target = "/" + name + (key.isEmpty() ? "" : "/")
                + URLEncoder.encode(key, UTF_8).replace("+", "%20").replace("%2F", "/") + query;
        String date = DateTimeFormatter.ofPattern("EEE, dd MMM yyyy HH:mm:ss 'GMT'", Locale.US)
                .format(ZonedDateTime.now(ZoneOffset.UTC));
        try {
            Mac mac = Mac.getInstance("HmacSHA1");
            mac.init(new SecretKeySpec(S3Server.SECRET.getBytes(UTF_8), "HmacSHA1"));
            byte[] signature = mac.doFinal((method + "\n\n\n\nx-amz-date:" + date + "\n" + target).getBytes(UTF_8));
            HttpResponse<byte[]> reply = HTTP.send(
                    HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + target))
                            .header("x-amz-date", date)
                            .header(
                                    "Authorization",
                                    "AWS " + S3Server.KEY_ID + ":"
                                            + Base64.getEncoder().encodeToString(signature))
                            .method(method, HttpRequest.BodyPublishers.ofByteArray(body))
                            .build(),
                    HttpResponse.BodyHandlers.ofByteArray());
            assertThat(reply.statusCode())
                    .as(() -> new String(reply.body(), UTF_8))
                    .isBetween(200, 204);
            return reply.body();
        } catch (IOException | InterruptedException | GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
