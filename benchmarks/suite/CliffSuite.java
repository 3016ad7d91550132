package suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** Pipelines on which a tool may be slow, each from a stored source into a workspace that has learnt nothing about it. */
record CliffSuite(Bench bench) {
    private static final int ROWS = 4_000_000;
    private static final int WIDE_ROWS = 100_000;

    /** One value in 100,000 of the column "odd" is tiny or huge. */
    private Path readings(int rows) throws SQLException {
        Path file = bench.folder().resolve("readings" + rows + ".parquet");
        if (!Files.exists(file)) {
            HandSql.run(List.of(
                    "COPY (SELECT *, CASE id % 200000 WHEN 77777 THEN 5e-17 WHEN 177777 THEN 1e15 ELSE plain END AS odd FROM"
                            + " (SELECT i AS id, (hash(i, 1) % " + rows / 40
                            + ")::BIGINT AS code, (hash(i, 2) % 100)::BIGINT AS sensor, DATE '2000-01-01' + (hash(i, 3) % 9000)::INT AS day,"
                            + " (1 + hash(i, 4) % 10000000) / 1000 AS plain FROM range(" + rows + ") t(i))) TO "
                            + HandSql.quoted(file)));
        }
        return file;
    }

    private Bench.Run deploy(String name, int rows, int keys, String... more) {
        return () -> {
            bench.cliff("cliffs", "none", readings(rows));
            return bench.cliff(
                    "cliffs",
                    name,
                    readings(rows),
                    Stream.concat(Stream.of("--var", "keys=" + keys), Stream.of(more))
                            .toArray(String[]::new));
        };
    }

    private List<String> byHand(int rows, String query) throws SQLException {
        return List.of(
                "CREATE VIEW x AS FROM " + HandSql.quoted(readings(rows)),
                "SET preserve_insertion_order = false",
                "COPY (" + query + ") TO " + HandSql.quoted(bench.folder().resolve("cliff.parquet")));
    }

    /** Of the last deploy. */
    private void check(int rows, String query) throws IOException, SQLException {
        HandSql.run(byHand(rows, query));
        bench.compare(bench.answer("cliffs", "Result"), "cliff.parquet");
    }

    void lookups() throws IOException, SQLException {
        lookups("dict", "Lookups in a dict stream", ROWS / 80, "sum(k.sensor)::BIGINT", "x.code");
        lookups("set", "Lookups in a set stream", ROWS / 80, "count(*)", "x.code");
        lookups("isIn", "A long `isIn`", 20_000, "count(*)", "x.code");
        lookups("lambda", "Lookups within a lambda", ROWS / 80, "count(*)", "x.code + x.code % 2");
        lookups("nullable", "Lookups in a nullable set", ROWS / 80, "count(*)", "x.code");
    }

    private void lookups(String name, String measure, int keys, String answer, String sought)
            throws IOException, SQLException {
        List<Double> times = bench.medians(deploy(name, ROWS / 4, keys / 4), deploy(name, ROWS, keys));
        check(ROWS, "SELECT " + answer + " AS value FROM x JOIN x k ON " + sought + " = 2 * k.id AND k.id < " + keys);
        Bench.report(
                measure + ": four million rows and " + keys + " keys, beside a quarter of each",
                times.get(1),
                times.get(0));
    }

    void wide() throws IOException, SQLException {
        List<Double> times = bench.medians(
                deploy("wide select", WIDE_ROWS, 0), deploy("wide select", WIDE_ROWS, 0, "--memory-limit", "500MB"));
        double peak = bench.peak();
        String totals = "SELECT count(*) AS n, sum(v1) AS v1, sum(v500) AS v2, sum(v1000) AS v3 FROM ";
        HandSql.run(List.of("COPY (" + totals + HandSql.quoted(bench.folder().resolve(bench.answer("cliffs", "Result")))
                + ") TO " + HandSql.quoted(bench.folder().resolve("totals.parquet"))));
        HandSql.run(
                byHand(WIDE_ROWS, totals + "(SELECT code + 1 AS v1, code + 500 AS v500, code + 1000 AS v1000 FROM x)"));
        bench.compare("totals.parquet", "cliff.parquet");
        Bench.report(
                String.format(
                        Locale.ROOT,
                        "A `select` of 1,000 columns under 500 MB (%.1f GB resident), beside no limit",
                        peak),
                times.get(1),
                times.get(0));
    }

    void floats() throws IOException, SQLException {
        for (String name : List.of("grouped", "running")) {
            List<Double> times = bench.medians(deploy(name + " plain", ROWS, 0), deploy(name + " odd", ROWS, 0));
            check(
                    ROWS,
                    name.equals("grouped")
                            ? "SELECT code, sum(odd) AS v1 FROM x GROUP BY code"
                            : "SELECT id, sum(odd) OVER (PARTITION BY sensor ORDER BY id) AS v1 FROM x");
            Bench.report(
                    "Float sums, " + name + ", with a few of 5e-17 and 1e15, beside none", times.get(1), times.get(0));
        }
        List<Double> times = bench.medians(deploy("wide integers", WIDE_ROWS, 0), deploy("wide floats", WIDE_ROWS, 0));
        check(
                WIDE_ROWS,
                "SELECT sensor, sum(plain + 1) AS v1, sum(plain + 2) AS v2, sum(plain + 3) AS v3 FROM x GROUP BY sensor");
        Bench.report("1,000 float sums of 100,000 rows, beside integer sums", times.get(1), times.get(0));
    }

    void functions() throws IOException, SQLException {
        function("Date `format`", "format", "SELECT id, strftime(day, '%d %b %Y') AS text FROM x");
        function(
                "A moving median of 30",
                "median",
                "SELECT id, quantile_disc(plain, 0.500001) OVER (PARTITION BY sensor ORDER BY id ROWS 29 PRECEDING) AS v1 FROM x");
    }

    private void function(String measure, String name, String query) throws IOException, SQLException {
        List<Double> times = bench.medians(
                () -> {
                    deploy(name, ROWS, 0).seconds();
                    return bench.streamSeconds("Pipeline.Result");
                },
                () -> {
                    bench.sql(byHand(ROWS, query));
                    return bench.statementSeconds().get(2);
                });
        bench.compare(bench.answer("cliffs", "Result"), "cliff.parquet");
        Bench.report(measure + ", beside DuckDB's own, without the start", times.get(0), times.get(1));
    }
}
