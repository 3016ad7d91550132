package suite;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All queries of templates/tpch in a first deploy, beside their SQL in one process. */
record TpchTogether(Bench bench, int scale) {
    private static final int WORST_SHOWN = 4;

    private Path tables() {
        return bench.folder().resolve("tpch" + scale);
    }

    /** Reports the queries with the highest ratios. {@code measure} is a format of a query's number. */
    static void reportWorst(String measure, IntToDoubleFunction ours, IntToDoubleFunction theirs) {
        numbers()
                .boxed()
                .sorted(Comparator.comparing(number -> -ours.applyAsDouble(number) / theirs.applyAsDouble(number)))
                .limit(WORST_SHOWN)
                .forEach(number -> Bench.report(
                        measure.formatted(number), ours.applyAsDouble(number), theirs.applyAsDouble(number)));
    }

    static IntStream numbers() {
        return IntStream.rangeClosed(1, TpchReference.QUERIES);
    }

    void run() throws IOException, SQLException {
        TpchData.generate(tables(), scale);
        List<Integer> places = new ArrayList<>();
        List<String> statements = statements(places);
        deploy("--dry-run");
        List<List<Double>> ours = new ArrayList<>();
        List<List<Double>> theirs = new ArrayList<>();
        List<Double> times = bench.medians(
                () -> {
                    double seconds = deploy();
                    List<Double> each = new ArrayList<>();
                    for (int number : numbers().toArray()) {
                        each.add(bench.streamSeconds("Pipeline.Q" + number));
                    }
                    ours.add(each);
                    return seconds;
                },
                () -> {
                    double seconds = bench.sql(statements);
                    theirs.add(
                            places.stream().map(bench.statementSeconds()::get).toList());
                    return seconds;
                });
        check();
        Bench.report(
                "All 22 TPC-H queries at scale " + scale + ", beside their SQL in one process",
                times.get(0),
                times.get(1));
        reportWorst("Of those, Q%d", number -> median(ours, number), number -> median(theirs, number));
        if (scale > 1) {
            double limited =
                    bench.medians(() -> deploy("--memory-limit", "2GB")).get(0);
            Bench.report(
                    String.format(
                            Locale.ROOT,
                            "The same under `--memory-limit 2GB` (%.1f GB resident), beside no limit",
                            bench.peak()),
                    limited,
                    times.get(0));
            check();
        }
    }

    /** See {@link WarmTpch}. */
    void warm() throws IOException, SQLException {
        TpchData.generate(tables(), scale);
        bench.remove("tpch");
        bench.java(
                List.of("-Xmx256m", "-cp", System.getProperty("java.class.path")),
                WarmTpch.class,
                List.of(bench.root() + "/templates/tpch", tables().toString(), Integer.toString(bench.runs())));
        String rows = bench.output();
        check();
        System.out.print(rows);
    }

    /** The same queries as SQL steps, beside the template's Java. */
    void asSqlSteps() throws IOException, SQLException {
        TpchData.generate(tables(), scale);
        String folder = "sql=" + TpchReference.writeSteps(bench.folder().resolve("tpch-sql"));
        deploy("--dry-run");
        List<Double> times = bench.medians(this::deploy, () -> deploy("--var", folder));
        bench.sql(statements(new ArrayList<>()));
        check();
        Bench.report(
                "All 22 TPC-H queries as SQL steps at scale " + scale + ", beside their Java",
                times.get(1),
                times.get(0));
    }

    /** The statements that write each answer to a file. The place of each query among them is added to the list. */
    private List<String> statements(List<Integer> places) throws IOException {
        List<String> statements = new ArrayList<>();
        for (int number : numbers().toArray()) {
            new TpchReference(number)
                    .statements(tables(), "COPY (%s) TO 'answer" + number + ".parquet'").stream()
                            .filter(statement -> !statements.contains(statement))
                            .forEach(statements::add);
            places.add(statements.size() - 1);
        }

        return statements;
    }

    private static double median(List<List<Double>> runs, int number) {
        return runs.stream().map(run -> run.get(number - 1)).sorted().toList().get(runs.size() / 2);
    }

    private double deploy(String... more) throws IOException {
        bench.remove("tpch");
        return bench.edk(Stream.concat(
                        Stream.of(
                                "template",
                                "deploy",
                                bench.root() + "/templates/tpch",
                                "-ycw",
                                "tpch",
                                "--json",
                                "--var",
                                "data=" + tables()),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    private void check() throws IOException, SQLException {
        for (int number : numbers().toArray()) {
            bench.edk("stream", "get", "Pipeline.Q" + number, "-w", "tpch", "--format", "csv", "--exact");
            new TpchReference(number)
                    .check(
                            bench.folder().resolve("out"),
                            tables(),
                            HandSql.rows(List.of(
                                    "FROM " + HandSql.quoted(bench.folder().resolve("answer" + number + ".parquet")))));
        }
    }
}
