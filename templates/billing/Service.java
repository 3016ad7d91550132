package billing;

import static java.nio.charset.StandardCharsets.UTF_8;

import billing.Billing.Bill;
import billing.Billing.Plan;
import billing.Billing.Use;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.edk.deploy.Batch;
import dev.edk.deploy.Edk;
import dev.edk.deploy.Snapshot;
import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.Template;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BiFunction;

/** Serves {@link Billing} on this machine. A request's body has a line such as "acme,10" for each row. */
public final class Service implements AutoCloseable {
    private final Edk edk;
    private final HttpServer server;
    private final ExecutorService threads = Executors.newFixedThreadPool(16);

    private record Reply(int status, String text) {}

    Service(Path folder, int port) throws IOException {
        edk = Edk.open(folder);
        edk.deploy(Template.define(new Billing(), Map.of()), Path.of("."));
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
        server.createContext("/", this::serve);
        server.setExecutor(threads);
        server.start();
    }

    /** Takes the workspace's folder and a port. */
    public static void main(String[] args) throws IOException {
        System.out.println("Listening on port " + new Service(Path.of(args[0]), Integer.parseInt(args[1])).port());
    }

    int port() {
        return server.getAddress().getPort();
    }

    private Reply setPlans(List<Plan> plans) {
        edk.write(Batch.of().upsert("Writeable.Plans", PlanFields.TYPE, plans));
        return new Reply(200, "stored");
    }

    private Reply addUses(String producer, long sequence, List<Use> uses) {
        edk.write(Batch.from(producer, sequence).append("Writeable.Uses", UseFields.TYPE, uses));
        return new Reply(200, "stored");
    }

    private Reply bill(String tenant) {
        try (Snapshot now = edk.snapshot()) {
            Optional<Bill> bill = now.get("Pipeline.Bills", BillFields.TYPE, tenant);
            return bill.map(found -> new Reply(200, found.cents() + " cents")).orElse(new Reply(404, "no bill"));
        }
    }

    private Reply position(String producer) {
        try (Snapshot now = edk.snapshot()) {
            return new Reply(200, Long.toString(now.position(producer).orElse(0)));
        }
    }

    private Reply route(String method, String[] path, String body) {
        return switch (method + " " + (path.length > 1 ? path[1] : "") + " " + (path.length - 2)) {
            case "POST plans 0" -> setPlans(rows(body, Plan::new));
            case "POST uses 2" -> addUses(path[2], Long.parseLong(path[3]), rows(body, Use::new));
            case "GET uses 1" -> position(path[2]);
            case "GET bills 1" -> bill(path[2]);
            default ->
                new Reply(
                        404, "Try POST /plans, POST /uses/PRODUCER/SEQUENCE, GET /uses/PRODUCER or GET /bills/TENANT");
        };
    }

    private static <T> List<T> rows(String body, BiFunction<String, Long, T> row) {
        return body.lines()
                .map(line -> {
                    int comma = line.lastIndexOf(',');
                    if (comma < 0) {
                        throw new IllegalArgumentException("Each line is a tenant, a comma and a number");
                    }
                    return row.apply(
                            line.substring(0, comma),
                            Long.valueOf(line.substring(comma + 1).strip()));
                })
                .toList();
    }

    private void serve(HttpExchange exchange) throws IOException {
        Reply reply;
        try {
            reply = route(
                    exchange.getRequestMethod(),
                    exchange.getRequestURI().getPath().split("/", -1),
                    new String(exchange.getRequestBody().readAllBytes(), UTF_8));
        } catch (EdkException e) {
            reply = new Reply(e.code().category() == Category.DATA ? 422 : 503, String.valueOf(e.getMessage()));
        } catch (IllegalArgumentException e) {
            reply = new Reply(400, String.valueOf(e.getMessage()));
        }
        try (exchange) {
            byte[] text = (reply.text() + "\n").getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "text/plain; charset=utf-8");
            exchange.sendResponseHeaders(reply.status(), text.length);
            exchange.getResponseBody().write(text);
        }
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
        edk.close();
    }
}
