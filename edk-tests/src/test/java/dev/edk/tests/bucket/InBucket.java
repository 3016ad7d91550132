package dev.edk.tests.bucket;

import static dev.edk.dsl.Aggregations.Sum;
import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Batch;
import dev.edk.deploy.Edk;
import dev.edk.dsl.IntegerExpr;
import dev.edk.dsl.Schema;
import dev.edk.dsl.SourceBuilder;
import dev.edk.dsl.ValueStream;
import dev.edk.engine.Settings;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.tests.Sandbox;
import dev.edk.tests.s3.Bucket;
import dev.edk.tests.s3.Relay.Request;
import dev.edk.tests.s3.S3Server;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** Gives each test a bucket, and a template with a feed and its total. */
abstract class InBucket {
    static final String FEED = "Writeable.Deposits";
    static final String PREFIX = "k=z 5%+ o'é/w";
    private static final String CACHE = "edk.object.cache";
    private static final String GRACE = "edk.grace.minutes";

    @Schema
    record Deposit(long cents) {}

    final Bucket bucket = S3Server.shared().bucket();
    final String place = bucket.url(PREFIX);
    private final String cache = System.getProperty(CACHE);
    private final List<Edk> opened = new ArrayList<>();
    Path root;
    Sandbox box;

    @BeforeEach
    void open(@TempDir Path folder) {
        root = folder;
        box = newMachine();
    }

    @AfterEach
    void close() {
        opened.forEach(Edk::close);
        System.setProperty(CACHE, cache);
        System.clearProperty(GRACE);
    }

    /** A program that remembers nothing. */
    Sandbox program(String at, Settings settings) {
        opened.add(Edk.open(at, settings));
        return new Sandbox(root, opened.get(opened.size() - 1));
    }

    Sandbox program() {
        return program(place, Sandbox.settings(Sandbox.ENGINE));
    }

    /** As {@link #program}, and from now on with an empty disk. */
    Sandbox newMachine() {
        System.setProperty(CACHE, root.resolve("cache " + opened.size()).toString());
        return program();
    }

    /** Makes each change a round of the sweep. */
    static void noGrace() {
        System.setProperty(GRACE, "0");
    }

    /** Two rounds, which delete all that is unneeded now. */
    void sweep() {
        noGrace();
        IntStream.range(0, 2).forEach(round -> box.workspace().change(new Patience(Duration.ZERO), Transaction::head));
    }

    static ValueStream<IntegerExpr> total() {
        return Sandbox.from(
                        "Total",
                        new SourceBuilder("Deposits").feed(DepositFields.TYPE).outputStream())
                .aggregate(f -> Sum(f.cents))
                .outputStream();
    }

    static Batch adding(Batch batch, long cents) {
        return batch.append(FEED, DepositFields.TYPE, List.of(new Deposit(cents)));
    }

    static void add(Sandbox to, long cents) {
        to.edk.write(adding(Batch.of(), cents));
    }

    /** The total, which must be that of the feed's rows. */
    static long totalOf(Sandbox workspace) {
        long total = Long.parseLong(workspace.get("Total"));
        assertThat(workspace.rows(FEED).stream().mapToLong(Long::parseLong).sum())
                .isEqualTo(total);
        return total;
    }

    static boolean commits(Request request) {
        return request.writes("log");
    }

    static boolean downloadsData(Request request) {
        return request.method().equals("GET") && request.target().contains("/data/") && !request.lists();
    }

    /** Within the workspace. */
    List<String> keys() {
        return bucket.keys().stream()
                .map(key -> key.replace("&apos;", "'"))
                .filter(key -> key.startsWith(PREFIX + "/"))
                .map(key -> key.substring(PREFIX.length() + 1))
                .toList();
    }

    /** The data files of the commits that are kept. */
    List<String> needed() {
        return program().workspace().history().stream()
                .flatMap(Commit::files)
                .map(file -> "data/" + file.name())
                .distinct()
                .toList();
    }
}
