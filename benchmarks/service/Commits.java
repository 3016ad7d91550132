package service;

import static service.Timing.*;

import com.sun.management.UnixOperatingSystemMXBean;
import dev.edk.deploy.*;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.*;
import java.util.concurrent.*;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Small commits and reads by key, beside PostgreSQL. */
record Commits(Path folder, Postgres server) {
    private static final int WARM_UP = 400;
    private static final int READERS = 16;
    private static final long READ_SECONDS = 15;
    private static final long MILLIS_BETWEEN_WRITES = 100;

    void small() throws SQLException {
        try (Edk edk = Billing.start(folder.resolve("small"));
                BillingByHand byHand = BillingByHand.start(server)) {
            List<Double> own = new ArrayList<>();
            List<Double> baseline = new ArrayList<>();
            for (long i = 1; i <= 2 * WARM_UP; i++) {
                long sequence = i;
                own.add(millis(() -> Billing.write(edk, sequence)));
                baseline.add(millis(() -> byHand.write(sequence)));
            }
            report(
                    "A durable commit of 300 rows, beside PostgreSQL",
                    median(own.subList(WARM_UP, own.size())),
                    median(baseline.subList(WARM_UP, own.size())),
                    "ms");
            try (Snapshot now = edk.snapshot()) {
                check(
                        now.read("Pipeline.Bills", BillFields.TYPE)
                                .map(bill -> bill.tenant() + " " + bill.cents())
                                .toList(),
                        server.ask("SELECT tenant || ' ' || cents FROM bills ORDER BY tenant"));
            }
        }
    }

    /** Each figure is of the hundred commits around the one that it names, in a JVM that another workspace has warmed up. */
    void aging(int commits) throws SQLException {
        try (Edk warming = Billing.start(folder.resolve("warming"))) {
            LongStream.rangeClosed(1, 3 * WARM_UP).forEach(sequence -> Billing.write(warming, sequence));
        }
        Path workspace = folder.resolve("aging");
        try (Edk edk = Billing.start(workspace)) {
            List<Double> times = new ArrayList<>();
            Map<String, Double> early = Map.of();
            Map<String, Long> totals = new TreeMap<>();
            Map<String, Long> prices = new HashMap<>();
            Billing.plans().forEach(plan -> prices.put(plan.tenant(), plan.cents()));
            for (long i = 1; i <= commits + 50; i++) {
                long sequence = i;
                times.add(millis(() -> Billing.write(edk, sequence)));
                Billing.uses(sequence)
                        .forEach(use -> totals.merge(
                                use.tenant(), use.units() * prices.getOrDefault(use.tenant(), 0L), Long::sum));
                early = i == 150 ? resources(workspace) : early;
            }
            report(
                    "Commit " + commits + ", beside commit 100",
                    median(times.subList(commits - 50, commits + 50)),
                    median(times.subList(50, 150)),
                    "ms");
            Map<String, Double> late = resources(workspace);
            early.forEach((name, value) -> report("Then, " + name, late.getOrDefault(name, 0.0), value, ""));
            report("The 99th percentile of all, beside the median", quantile(times, 0.99), median(times), "ms");
            report("The slowest of all, beside the median", quantile(times, 1), median(times), "ms");
            try (Snapshot now = edk.snapshot()) {
                check(
                        now.read("Pipeline.Bills", BillFields.TYPE)
                                .map(bill -> Map.entry(bill.tenant(), bill.cents()))
                                .toList(),
                        List.copyOf(totals.entrySet()));
            }
        }
    }

    private static Map<String, Double> resources(Path workspace) {
        ManagementFactory.getMemoryMXBean().gc();
        try (Stream<Path> files = Files.walk(workspace);
                Stream<Path> threads = Files.list(Path.of("/proc/self/task"))) {
            return new TreeMap<>(Map.of(
                    "MB of heap",
                            ManagementFactory.getMemoryMXBean()
                                            .getHeapMemoryUsage()
                                            .getUsed()
                                    / 1e6,
                    "threads", (double) threads.count(),
                    "file handles",
                            (double) ((UnixOperatingSystemMXBean) ManagementFactory.getOperatingSystemMXBean())
                                    .getOpenFileDescriptorCount(),
                    "files", (double) files.filter(Files::isRegularFile).count()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private interface Reader extends AutoCloseable {
        long cents(String tenant) throws SQLException;

        @Override
        default void close() throws SQLException {}
    }

    private interface Writer {
        void write(long sequence) throws SQLException;
    }

    void reads() throws SQLException {
        try (Edk edk = Billing.start(folder.resolve("reads"));
                BillingByHand byHand = BillingByHand.start(server)) {
            for (long sequence = 1; sequence <= WARM_UP; sequence++) {
                Billing.write(edk, sequence);
                byHand.write(sequence);
            }
            Reader own = tenant -> {
                try (Snapshot now = edk.snapshot()) {
                    return now.get("Pipeline.Bills", BillFields.TYPE, tenant)
                            .orElseThrow()
                            .cents();
                }
            };
            try (Reader reader = reader()) {
                for (int i = 0; i < Billing.TENANTS; i++) {
                    check(own.cents(Billing.tenant(i)), reader.cents(Billing.tenant(i)));
                }
            }
            List<List<Double>> results = List.of(
                    underLoad(() -> own, sequence -> Billing.write(edk, sequence)),
                    underLoad(this::reader, byHand::write));
            report(
                    "A read by key with 16 readers and a writer, beside PostgreSQL",
                    results.get(0).get(0),
                    results.get(1).get(0),
                    "ms");
            report("That writer's commit", results.get(0).get(1), results.get(1).get(1), "ms");
        }
    }

    private Reader reader() throws SQLException {
        Connection connection = server.connect();
        PreparedStatement query = connection.prepareStatement("SELECT tenant, cents FROM bills WHERE tenant = ?");
        return new Reader() {
            @Override
            public long cents(String tenant) throws SQLException {
                query.setString(1, tenant);
                try (ResultSet row = query.executeQuery()) {
                    row.next();
                    return row.getLong(2);
                }
            }

            @Override
            public void close() throws SQLException {
                connection.close();
            }
        };
    }

    /** The mean time of a read, by readers that never pause, and the median time of a commit. */
    private static List<Double> underLoad(Callable<Reader> readers, Writer writer) throws SQLException {
        long start = System.nanoTime() + TimeUnit.SECONDS.toNanos(READ_SECONDS);
        long end = start + TimeUnit.SECONDS.toNanos(READ_SECONDS);
        AtomicLong reads = new AtomicLong();
        ExecutorService pool = Executors.newFixedThreadPool(READERS);
        List<Future<Long>> running = Stream.generate(() -> pool.submit(() -> {
                    try (Reader reader = readers.call()) {
                        for (long now = 0; now < end; now = System.nanoTime()) {
                            reader.cents(
                                    Billing.tenant(ThreadLocalRandom.current().nextInt(Billing.TENANTS)));
                            reads.addAndGet(now > start ? 1 : 0);
                        }
                        return 0L;
                    }
                }))
                .limit(READERS)
                .toList();
        try {
            List<Double> commits = new ArrayList<>();
            while (System.nanoTime() < end) {
                commits.add(millis(() -> writer.write(WARM_UP + 1L + commits.size())));
                Thread.sleep(MILLIS_BETWEEN_WRITES);
            }
            for (Future<Long> reader : running) {
                reader.get();
            }
            return List.of(READ_SECONDS * 1000.0 * READERS / reads.get(), median(commits));
        } catch (InterruptedException | ExecutionException e) {
            throw new IllegalStateException(e);
        } finally {
            pool.shutdownNow();
        }
    }
}
