package suite;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The measurements, each a ratio of whole-process times taken side by side. */
public final class Suite {
    private static final long ROWS = 10_000_000;

    private static final List<String> OPERATORS = List.of(
            "Tumbling",
            "Hopping",
            "Session",
            "CalendarPeriod",
            "Bins",
            "Ranges",
            "Quantiles",
            "PerElement",
            "Lag",
            "Rank",
            "Running",
            "Moving",
            "Ewma",
            "ZScore",
            "SessionId",
            "OneHot");

    private static final List<String> SERVICE =
            List.of("commit", "aging", "reads", "upserts", "publishing", "memory", "assertion");

    private final Bench bench;
    private final String data;

    private Suite(Bench bench) throws IOException, SQLException {
        this.bench = bench;
        data = bench.data("facts.csv", 0, ROWS);
        bench.deploy("full", data, List.of(), "--dry-run");
    }

    /** Takes the checkout, the data folder, the number of runs and the parts to run. */
    public static void main(String[] args) throws IOException, SQLException {
        Bench bench = new Bench(
                Path.of(args[0]),
                Files.createDirectories(Path.of(args[1]).toAbsolutePath()),
                Integer.parseInt(args[2]));
        List<String> parts = args.length > 3
                ? List.of(args).subList(3, args.length)
                : List.of(
                        "full",
                        "polars",
                        "together1",
                        "together10",
                        "warm",
                        "sqlSteps1",
                        "sqlSteps10",
                        "forms",
                        "xlsx",
                        "small",
                        "lookups",
                        "wide",
                        "floats",
                        "functions",
                        "rivals",
                        "single",
                        "start",
                        "export",
                        "diff",
                        "large",
                        "operators",
                        "bookings",
                        "sizes",
                        "aged",
                        "landing",
                        "history",
                        "tpchChanges",
                        "service",
                        "tpch",
                        "finance");
        List<Integer> queries = IntStream.rangeClosed(1, TpchReference.QUERIES)
                .filter(number -> parts.contains("tpch") || parts.contains("tpch" + number))
                .boxed()
                .toList();
        System.out.println("| Measure | EDK | Baseline | Ratio |\n|---|---|---|---|");
        for (String part : parts) {
            switch (part) {
                case "together1" -> new TpchTogether(bench, 1).run();
                case "together10" -> new TpchTogether(bench, 10).run();
                case "warm" -> new TpchTogether(bench, 1).warm();
                case "sqlSteps1" -> new TpchTogether(bench, 1).asSqlSteps();
                case "sqlSteps10" -> new TpchTogether(bench, 10).asSqlSteps();
                case "forms" -> new FilesSuite(bench).forms();
                case "xlsx" -> new FilesSuite(bench).workbook();
                case "small" -> new FilesSuite(bench).smallFiles();
                case "lookups" -> new CliffSuite(bench).lookups();
                case "wide" -> new CliffSuite(bench).wide();
                case "floats" -> new CliffSuite(bench).floats();
                case "functions" -> new CliffSuite(bench).functions();
                case "bookings" -> new BookingsSuite(bench).bookings();
                case "sizes" -> new BookingsSuite(bench).sizes();
                case "service" -> {
                    for (String each : SERVICE) {
                        service(bench, each);
                    }
                }
                case "commit", "aging", "reads", "upserts", "publishing", "memory", "assertion" -> service(bench, part);
                case "aged" -> new AgedSuite(bench).run();
                case "landing" -> new LandingSuite(bench).run();
                case "history" -> new BookingsSuite(bench).history();
                case "tpchChanges" -> new TpchChanges(bench).run();
                default -> {
                    if (!part.startsWith("tpch") && !part.equals("finance")) {
                        new Suite(bench).run(part);
                    }
                }
            }
        }
        if (!queries.isEmpty()) {
            System.out.println();
            new TpchSuite(bench).run(queries);
        }
        if (parts.contains("finance")) {
            System.out.println();
            new FinanceSuite(bench).run();
        }
    }

    /** These time the library within a process, which prints its own rows. */
    private static void service(Bench bench, String part) throws IOException {
        String path = bench.root() + "/benchmarks/target/service" + File.pathSeparator + bench.root()
                + "/target/launcher/lib/*";
        bench.time(Stream.of("java", "-Xmx512m", "-cp", path, "service.ServiceSuite", part, "service"));
        System.out.print(bench.output());
    }

    private void run(String part) throws IOException, SQLException {
        switch (part) {
            case "full" -> full();
            case "polars" -> polars();
            case "rivals" -> rivals();
            case "single" -> single(HandSql.ALL);
            case "start" -> start();
            case "export" -> export();
            case "diff" -> diff();

            case "large" -> large();
            case "operators" -> operators(OPERATORS);
            default -> {
                if (OPERATORS.contains(part)) {
                    operators(List.of(part));
                } else {
                    single(List.of(part));
                }
            }
        }
    }

    private static void report(String measure, List<Double> times) {
        Bench.report(measure, times.get(0), times.get(1));
    }

    private static String peak(double gigabytes) {
        return String.format(Locale.ROOT, "%.1f GB resident", gigabytes);
    }

    private double byHand(boolean fromCsv, List<String> questions) throws IOException {
        List<String> statements = new ArrayList<>();
        if (fromCsv) {
            statements.add("COPY (FROM read_csv('" + data + "', header = true, columns = {"
                    + HandSql.COLUMNS.replaceAll("(\\w+) (\\w+)", "$1: '$2'") + "})) TO 'source.parquet'");
        }
        statements.addAll(List.of("SET preserve_insertion_order = false", "CREATE VIEW x AS FROM 'source.parquet'"));
        if (questions.contains("join")) {
            statements.add("CREATE VIEW labels AS FROM 'labels.parquet'");
        }
        questions.forEach(name -> statements.add("COPY (" + HandSql.query(name) + ") TO '" + name + ".parquet'"));
        return bench.sql(statements);
    }

    private void check(String workspace, List<String> questions) throws IOException, SQLException {
        for (String name : questions) {
            bench.compare(bench.answer(workspace, name), name + ".parquet");
        }
    }

    private void full() throws IOException, SQLException {
        List<Double> times =
                bench.medians(() -> bench.fresh("full", data, HandSql.TEN), () -> byHand(true, HandSql.TEN));
        check("full", HandSql.TEN);
        report("Ten group-by questions from CSV, beside hand-written DuckDB SQL", times);
    }

    private void polars() throws IOException, SQLException {
        List<Double> times = bench.medians(
                () -> bench.fresh("full", data, HandSql.TEN),
                () -> bench.time(Stream.of(
                        Bench.setting("PYTHON", "python3"),
                        bench.root() + "/benchmarks/polars/questions.py",
                        data,
                        "polars")));
        for (String name : HandSql.TEN) {
            bench.compare(bench.answer("full", name), "polars/" + name + ".parquet");
        }
        report("Ten group-by questions from CSV, beside Polars", times);
    }

    private void rivals() throws IOException, SQLException {
        List<String> spark = List.of(
                "-cp",
                System.getProperty("baseline.class.path") + File.pathSeparator + bench.root()
                        + "/target/launcher/spark/*",
                "-Xmx8g",
                "-XX:+UseParallelGC",
                "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
                "-Dspark.master=local[2]",
                "-Dspark.ui.enabled=false",
                "-Dspark.driver.host=127.0.0.1",
                "-Dspark.sql.shuffle.partitions=4");
        List<Double> times = bench.medians(
                () -> bench.fresh("full", data, HandSql.TEN),
                () -> bench.java(spark, SparkSql.class, List.of(data, bench.folder() + "/spark")),
                () -> bench.java(List.of("-Xmx12g", "-XX:+UseParallelGC"), JavaStreams.class, List.of(data, "streams")),
                () -> bench.fresh("spark", data, HandSql.TEN, "--engine", "spark"));
        for (String name : HandSql.TEN) {
            bench.compare(bench.answer("full", name), "spark/" + name + "/*.parquet");
            bench.compare("ours.parquet", "streams/" + name + ".csv");
            bench.compare(bench.answer("spark", name), "spark/" + name + "/*.parquet");
        }
        report("Ten questions from CSV, beside hand-written SQL on Spark `local[2]`", times);
        report("The same, beside parallel Java streams", List.of(times.get(0), times.get(2)));
        report("The same with `--engine spark`, beside the embedded engine", List.of(times.get(3), times.get(0)));
    }

    private void single(List<String> questions) throws IOException, SQLException {
        String labels = "SELECT i AS id6, 'label ' || i % 1000 AS label FROM range(1, 100001) t(i)";
        bench.sql(List.of("COPY (" + labels + ") TO 'labels.csv'", "COPY (" + labels + ") TO 'labels.parquet'"));
        String[] flags = {"--var", "labels=" + bench.folder().resolve("labels.csv")};
        if (!Files.exists(bench.folder().resolve("source.parquet"))) {
            byHand(true, List.of());
        }
        for (String name : questions) {
            report(
                    name + " from a stored source",
                    bench.medians(
                            () -> {
                                bench.deploy("single", data, List.of(), flags);
                                return bench.deploy("single", data, List.of(name), flags);
                            },
                            () -> byHand(false, List.of(name))));
            check("single", List.of(name));
        }
    }

    private void start() throws IOException, SQLException {
        bench.deploy("full", data, HandSql.TEN);
        List<Double> times = bench.medians(
                () -> bench.deploy("full", data, HandSql.TEN),
                () -> bench.sql(List.of("SELECT 1")),
                () -> bench.edk("stream", "get", "Pipeline.q1", "-w", "full"));
        report("Redeploy with nothing changed, beside `SELECT 1`", times);
        report("`stream get` of 100 rows, beside `SELECT 1`", List.of(times.get(2), times.get(1)));
    }

    private void export() throws IOException, SQLException {
        bench.deploy("full", data, HandSql.TEN);
        byHand(!Files.exists(bench.folder().resolve("source.parquet")), List.of("q10"));
        List<Double> times = bench.medians(
                () -> bench.sql(
                        List.of(
                                "COPY (FROM 'q10.parquet' ORDER BY id1, id2, id3, id4, id5, id6) TO 'sorted.jsonl' (FORMAT json)")),
                () -> bench.edk("stream", "get", "Pipeline.q10", "-w", "full", "--format", "jsonl"));
        report(
                "`stream get` of ten million rows as JSON Lines, beside a sorted export",
                List.of(times.get(1), times.get(0)));
        try (Stream<String> ours = Files.lines(bench.folder().resolve("out"));
                Stream<String> theirs = Files.lines(bench.folder().resolve("sorted.jsonl"))) {
            Iterator<String> expected = theirs.iterator();
            UnaryOperator<String> plain =
                    line -> line.replace("\"", "").replaceFirst("v3:[0-9.]*e-[0-9]+|v3:0\\.0000[0-9]*", "tiny");
            if (!ours.allMatch(line -> expected.next()
                            .transform(other -> other.replace("\"", "").equals(line.replace("\"", ""))
                                    || plain.apply(other).equals(plain.apply(line))))
                    || expected.hasNext()) {
                throw new IllegalStateException("The exports differ");
            }
        }
    }

    /** The second file lacks the first hundredth of the rows, and has as many new ones. */
    private void diff() throws IOException, SQLException {
        bench.remove("diff");
        for (Map.Entry<String, String> side :
                List.of(Map.entry("before", data), Map.entry("after", bench.data("shifted.csv", ROWS / 100, ROWS)))) {
            bench.deploy("diff", side.getValue(), List.of("q10"));
            bench.edk(
                    "stream",
                    "materialize",
                    "Source.Facts",
                    "-w",
                    "diff",
                    "-o",
                    side.getKey() + "-rows.parquet",
                    "--overwrite");
            bench.edk(
                    "stream",
                    "materialize",
                    "Pipeline.q10",
                    "-w",
                    "diff",
                    "-o",
                    side.getKey() + "-groups.parquet",
                    "--overwrite");
        }
        diff(
                "Source.Facts",
                "as whole rows",
                "SELECT sum(greatest(n, 0)), sum(greatest(-n, 0)), 0 FROM (SELECT * EXCLUDE (w), sum(w) AS n FROM"
                        + " (SELECT -1 AS w, * FROM 'before-rows.parquet' UNION ALL SELECT 1, * FROM 'after-rows.parquet') GROUP BY ALL)");
        diff(
                "Pipeline.q10",
                "by a key of six columns",
                "SELECT count(*) - count(b.v1), count(*) - count(a.v1), count(*) FILTER (a.v1 <> b.v1 OR a.v3 <> b.v3)"
                        + " FROM 'before-groups.parquet' b FULL JOIN 'after-groups.parquet' a USING (id1, id2, id3, id4, id5, id6)");
    }

    private void diff(String stream, String how, String counts) throws IOException, SQLException {
        List<Double> times = bench.medians(
                () -> bench.sql(
                        List.of("SET memory_limit = '500MB'", "COPY (" + counts + ") TO 'counts.csv' (HEADER false)")),
                () -> bench.edk(
                        "workspace", "diff", "-w", "diff", "--stream", stream, "--memory-limit", "500MB", "--json"));
        report(
                "Diff of ten million rows " + how + " under 500 MB (" + peak(bench.peak())
                        + "), beside hand-written SQL",
                List.of(times.get(1), times.get(0)));
        String expected = Files.readString(bench.folder().resolve("counts.csv"))
                .strip()
                .replaceFirst("(.*),(.*),(.*)", "\"added\":$1,\"removed\":$2,\"changed\":$3,");
        if (!Files.readString(bench.folder().resolve("out")).contains(expected)) {
            throw new IllegalStateException("The diff of " + stream + " lacks " + expected);
        }
    }

    private void large() throws IOException, SQLException {
        String large = bench.data("large.csv", 0, 10 * ROWS);
        List<Double> times = bench.medians(
                () -> bench.fresh("full", data, HandSql.TEN, "--memory-limit", "2GB"),
                () -> bench.fresh("large", large, HandSql.TEN, "--memory-limit", "2GB"));
        report(
                "A hundred million rows under 2 GB (" + peak(bench.peak()) + "), beside ten million",
                List.of(times.get(1), times.get(0)));
        bench.sql(List.of(
                "COPY (" + HandSql.query("q5").replace("FROM x", "FROM '" + large + "'") + ") TO 'q5.parquet'"));
        check("large", List.of("q5"));
    }

    private void operators(List<String> names) throws IOException, SQLException {
        String quarter = bench.data("quarter.csv", 0, ROWS / 4);
        for (String name : names) {
            BiFunction<String, String, Bench.Run> run = (workspace, file) -> () -> {
                bench.deploy(workspace, file, List.of());
                return bench.deploy(workspace, file, List.of(name), "--memory-limit", "500MB");
            };
            report(
                    name + " under 500 MB, beside a quarter of the rows",
                    bench.medians(run.apply("operators", data), run.apply("quarter", quarter)));
        }
    }
}
