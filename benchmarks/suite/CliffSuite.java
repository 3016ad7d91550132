package suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;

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

    private Bench.Run deploy(String name, int rows, int keys) {
        return () -> {
            bench.cliff("cliffs", "none", readings(rows));
            return bench.cliff("cliffs", name, readings(rows), "--var", "keys=" + keys);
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
        for (String name : List.of("dict", "set", "isIn")) {
            int keys = name.equals("isIn") ? 20_000 : ROWS / 80;
            List<Double> times = bench.medians(deploy(name, ROWS / 4, keys / 4), deploy(name, ROWS, keys));
            check(
                    ROWS,
                    "SELECT " + (name.equals("dict") ? "sum(k.sensor)::BIGINT" : "count(*)")
                            + " AS value FROM x JOIN x k ON x.code = 2 * k.id AND k.id < " + keys);
            Bench.report(
                    Map.of(
                                            "dict",
                                            "Lookups in a dict stream",
                                            "set",
                                            "Lookups in a set stream",
                                            "isIn",
                                            "A long `isIn`")
                                    .get(name)
                            + ": four million rows and " + keys + " keys, beside a quarter of each",
                    times.get(1),
                    times.get(0));
        }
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
