package dev.edk.tests.bucket;

import static org.assertj.core.api.Assertions.assertThat;

import dev.edk.deploy.Batch;
import dev.edk.deploy.Edk;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.engine.Settings;
import dev.edk.tests.ChildJvm;
import dev.edk.tests.Sandbox;
import dev.edk.tests.s3.Relay.Fate;
import dev.edk.tests.s3.S3Server;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Four writers in processes of their own append through a bad network, are killed, and sweep with every change. */
class RacingWritersTest extends InBucket {
    private static final int WRITERS = 4;
    private static final int EACH = Integer.getInteger("edk.appends", System.getenv("CI") == null ? 20 : 200) / WRITERS;
    private static final List<Fate> FAULTS =
            List.of(Fate.DROP, Fate.LOSE_REPLY, Fate.DELAY, Fate.REPEAT, Fate.THROTTLE);

    /**
     * Takes the workspace, and the first and the last value to append. It says of each value that it is tried, and then that it is
     * acknowledged or unknown. No batch has a producer, so nothing would hide a second copy.
     */
    public static void main(String[] arguments) {
        Edk edk = Edk.open(arguments[0], Settings.defaults().withThreads(1));
        for (long value = Long.parseLong(arguments[1]); value <= Long.parseLong(arguments[2]); ) {
            System.out.println("tried " + value);
            try {
                edk.write(adding(Batch.of(), value));
                System.out.println("acknowledged " + value++);
            } catch (EdkException e) {
                if (e.code() == Code.OUTCOME_UNKNOWN) {
                    System.out.println("unknown " + value++);
                } else if (e.code() != Code.WORKSPACE_BUSY && e.code() != Code.STORE_FAILURE) {
                    throw e;
                }
            }
        }
    }

    private final Set<Long> tried = ConcurrentHashMap.newKeySet();
    private final Set<Long> acknowledged = ConcurrentHashMap.newKeySet();
    private final AtomicInteger kills = new AtomicInteger();

    private Process start(int writer, long first) throws IOException {
        ProcessBuilder builder = ChildJvm.of(
                        getClass(),
                        root.resolve("tmp"),
                        List.of("-XX:+UseSerialGC"),
                        place,
                        "" + first,
                        "" + (first + 1000))
                .redirectError(
                        ProcessBuilder.Redirect.appendTo(root.resolve("errors").toFile()));
        S3Server.shared().configure(builder, "writer" + writer);
        builder.environment().put("EDK_GRACE_MINUTES", "0");
        builder.environment()
                .put("EDK_OBJECT_CACHE", root.resolve("cache of " + first).toString());
        return builder.start();
    }

    /** Each process starts with an empty disk, and is killed within a later append. */
    private int write(int writer) throws IOException, InterruptedException {
        Random random = new Random(writer);
        int done = 0;
        for (int life = 0; done < EACH; life++) {
            Process process = start(writer, 1_000_000L * writer + 10_000L * life);
            int fatal = Math.min(EACH, done + 5 + random.nextInt(20));
            try (BufferedReader lines = process.inputReader()) {
                for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                    long value = Long.parseLong(line.substring(line.indexOf(' ') + 1));
                    tried.add(value);
                    if (line.startsWith("acknowledged") && acknowledged.add(value) && ++done == fatal) {
                        Thread.sleep(random.nextInt(700));
                        process.toHandle().destroyForcibly();
                        kills.incrementAndGet();
                    }
                }
                assertThat(done).as(Files.readString(root.resolve("errors"))).isGreaterThanOrEqualTo(fatal);
            } finally {
                process.destroyForcibly().waitFor();
            }
        }
        return done;
    }

    @Test
    void eachAcknowledgedBatchIsThereExactlyOnce() throws Exception {
        box.deploy(total());
        box.edk.keep(3, 0);
        Random random = new Random(1);
        bucket.rule(
                request -> random.nextInt(commits(request) ? 4 : 100) == 0 ? Sandbox.pick(random, FAULTS) : Fate.PASS);
        ExecutorService threads = Executors.newFixedThreadPool(WRITERS);
        try {
            for (Future<Integer> writer : threads.invokeAll(IntStream.rangeClosed(1, WRITERS)
                    .<Callable<Integer>>mapToObj(number -> () -> write(number))
                    .toList())) {
                assertThat(writer.get()).isGreaterThanOrEqualTo(EACH);
            }
        } finally {
            threads.shutdown();
        }
        bucket.heal();
        Sandbox reader = newMachine();
        List<Long> rows = reader.rows(FEED).stream().map(Long::valueOf).toList();
        assertThat(rows).doesNotHaveDuplicates().containsAll(acknowledged).isSubsetOf(tried);
        assertThat(totalOf(reader))
                .isEqualTo(rows.stream().mapToLong(Long::longValue).sum());
        assertThat(reader.edk.verify()).isEqualTo(needed().size());
        assertThat(keys()).doesNotContain("log/1.json");
        System.out.println(acknowledged.size() + " acknowledged of " + tried.size() + " tried, " + rows.size()
                + " stored, " + kills + " kills");
    }
}
