package service;

import static dev.edk.dsl.Aggregations.*;
import static service.Timing.*;

import dev.edk.deploy.*;
import dev.edk.dsl.*;
import dev.edk.engine.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.*;
import java.util.concurrent.*;
import java.util.stream.Stream;

/** Small changes to a keyed feed of millions of accounts, and large queries of it. Account n starts with the balance n % 1000. */
record LargeFeeds(Path folder) {
    private static final String ACCOUNTS = "Writeable.Accounts";
    private static final int MILLION = 1_000_000;
    private static final int ROUNDS = 60;
    private static final long MEMORY_LIMIT = 500_000_000;

    @Schema
    record Account(long id, String region, long balance) {}

    private static CollectionStream<AccountFields> accounts() {
        return new SourceBuilder("Accounts")
                .feed(AccountFields.TYPE)
                .keyBy(f -> f.id)
                .outputStream();
    }

    private Batch first(int rows) throws SQLException {
        Path file = folder.resolve("accounts.parquet");
        try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
                Statement statement = duck.createStatement()) {
            statement.execute("COPY (SELECT i AS id, 'region ' || i % 100 AS region, i % 1000 AS balance FROM range("
                    + rows + ") t(i)) TO '" + file + "'");
        }
        return Batch.of().file(Batch.Verb.APPEND, ACCOUNTS, file);
    }

    private Edk filled(String name, int rows) throws SQLException {
        Edk edk = Edk.open(folder.resolve(name));
        edk.deploy(
                Template.of(new PipelineBuilder("Regions").from(accounts()).aggregate(f -> f.region, f -> new Row() {
                    IntegerExpr balance = Sum(f.balance);
                })),
                folder);
        edk.write(first(rows));
        return edk;
    }

    /** Upserts random accounts, and notes their balances. */
    private static Batch changing(int count, int rows, Random random, Map<Long, Long> balances) {
        List<Account> changed = random.longs(count, 0, rows)
                .mapToObj(id -> new Account(id, "region " + id % 100, 1000 + random.nextInt(1000)))
                .toList();
        changed.forEach(account -> balances.put(account.id(), account.balance()));
        return Batch.of().upsert(ACCOUNTS, AccountFields.TYPE, changed);
    }

    private static String total(int rows, Map<Long, Long> balances) {
        return Long.toString(rows / 1000 * 499_500L
                + balances.entrySet().stream()
                        .mapToLong(each -> each.getValue() - each.getKey() % 1000)
                        .sum());
    }

    private static String ask(Edk edk, String sql) {
        try (Snapshot now = edk.snapshot();
                QueryResult result = now.query(sql)) {
            return String.valueOf(result.values().toList().get(0).get(0));
        }
    }

    void upserts() throws SQLException {
        List<Double> medians = new ArrayList<>();
        List<Double> reads = new ArrayList<>();
        for (int rows : List.of(10 * MILLION, MILLION)) {
            try (Edk edk = filled("upserts" + rows, rows)) {
                Random random = new Random(1);
                Map<Long, Long> balances = new HashMap<>();
                List<Double> times = new ArrayList<>();
                List<Double> gets = new ArrayList<>();
                for (int round = 0; round < 2 * ROUNDS; round++) {
                    Batch batch = changing(300, rows, random, balances);
                    times.add(millis(() -> edk.write(batch)));
                    long id = random.nextInt(rows);
                    gets.add(millis(() -> {
                        try (Snapshot now = edk.snapshot()) {
                            check(
                                    now.get(ACCOUNTS, AccountFields.TYPE, id)
                                            .orElseThrow()
                                            .balance(),
                                    balances.getOrDefault(id, id % 1000));
                        }
                    }));
                }
                medians.add(median(times.subList(ROUNDS, times.size())));
                reads.add(median(gets.subList(ROUNDS, gets.size())));
                check(ask(edk, "SELECT sum(balance) FROM Regions"), total(rows, balances));
            }
        }
        report("300 upserts into ten million rows, beside one million", medians.get(0), medians.get(1), "ms");
        report("A read by key of those", reads.get(0), reads.get(1), "ms");
    }

    void publishing(Postgres server) throws SQLException {
        String position = "SELECT pg_current_wal_insert_lsn() - '0/0'";
        try (Edk edk = Edk.open(
                folder.resolve("publishing"), Settings.defaults().withDataSource("app", server.dataSource()))) {
            edk.deploy(
                    Template.of(new SinkBuilder("Table")
                            .table(Jdbc.named("app"), "accounts")
                            .from(accounts())),
                    folder);
            Random random = new Random(1);
            Map<Long, Long> balances = new HashMap<>();
            List<Double> times = new ArrayList<>();
            List<Double> logs = new ArrayList<>();
            for (int round = 0; round <= ROUNDS; round++) {
                Batch batch = round == 0 ? first(MILLION) : changing(5, MILLION, random, balances);
                double before = Double.parseDouble(server.ask(position).get(0));
                times.add(millis(() -> edk.write(batch)));
                logs.add((Double.parseDouble(server.ask(position).get(0)) - before) / 1e6);
            }
            report(
                    "Publishing five changed rows of a million to PostgreSQL, beside all",
                    median(times.subList(1, times.size())),
                    times.get(0),
                    "ms");
            report("Its log", median(logs.subList(1, logs.size())), logs.get(0), "MB");
            check(server.ask("SELECT sum(balance) FROM accounts").get(0), total(MILLION, balances));
        }
    }

    void prepareQueries() throws SQLException {
        filled("queries", 10 * MILLION).close();
    }

    /** For a JVM that has done nothing else. */
    void queries() throws IOException {
        ExecutorService pool = Executors.newFixedThreadPool(16);
        try (Edk edk = Edk.open(folder.resolve("queries"), Settings.defaults().withMemoryLimit(MEMORY_LIMIT))) {
            check(ask(edk, "SELECT count(*) FROM Regions"), "100");
            double own = megabytes("VmRSS");
            Stream.generate(() -> CompletableFuture.supplyAsync(
                            () -> ask(
                                    edk,
                                    "SELECT sum(total) FROM (SELECT sum(balance) AS total FROM Accounts GROUP BY id // 2, region)"),
                            pool))
                    .limit(16)
                    .toList()
                    .forEach(answer -> check(answer.join(), total(10 * MILLION, Map.of())));
            report(
                    "The peak of 16 large queries at once, beside the limit and the JVM's own",
                    megabytes("VmHWM"),
                    own + MEMORY_LIMIT / 1e6,
                    "MB");
        } finally {
            pool.shutdownNow();
        }
    }

    private static double megabytes(String figure) throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                        .filter(line -> line.startsWith(figure))
                        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                        .sum()
                * 1024
                / 1e6;
    }
}
