package suite;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The queries of templates/tpch at scale 1, one for each process, beside their SQL on DuckDB. */
record TpchSuite(Bench bench) {
    private static final int ONLY_TABLES = 0;
    private static final int ALL_QUERIES = -1;

    private Path tables() {
        return bench.folder().resolve("tpch1");
    }

    void run(List<Integer> numbers) throws IOException, SQLException {
        TpchData.generate(tables(), 1);
        bench.remove("tpch-sources");
        deploy("tpch-sources", ALL_QUERIES);
        deploy("tpch-sources", ONLY_TABLES);
        System.out.println(
                "| Query | Baseline | Sources known | Ratio | First deploy | Ratio |\n|---|---|---|---|---|---|");
        List<List<Double>> all = new ArrayList<>();
        for (int number : numbers) {
            List<Double> times = measure(new TpchReference(number));
            all.add(times);
            report("Q" + number, times::get);
        }
        report(
                "Geometric mean",
                i -> Math.exp(all.stream()
                        .mapToDouble(times -> Math.log(times.get(i)))
                        .average()
                        .orElseThrow()));
    }

    private List<Double> measure(TpchReference query) throws IOException, SQLException {
        List<Double> times = bench.medians(
                () -> bench.sql(query.statements(tables(), "COPY (%s) TO 'answer.parquet'")),
                () -> {
                    bench.remove("tpch");
                    bench.time(Stream.of("cp", "-a", "home/workspaces/tpch-sources", "home/workspaces/tpch"));
                    return deploy("tpch", query.number());
                },
                () -> {
                    bench.remove("tpch");
                    return deploy("tpch", query.number());
                });
        bench.edk("stream", "get", "Pipeline.Q" + query.number(), "-w", "tpch", "--format", "csv", "--exact");
        query.check(
                bench.folder().resolve("out"),
                tables(),
                HandSql.rows(List.of("FROM " + HandSql.quoted(bench.folder().resolve("answer.parquet")))));
        return times;
    }

    private double deploy(String workspace, int only) throws IOException {
        return bench.edk(
                "template",
                "deploy",
                bench.root() + "/templates/tpch",
                "-ycw",
                workspace,
                "--json",
                "--var",
                "data=" + tables(),
                "--var",
                "only=" + only);
    }

    private static void report(String measure, IntToDoubleFunction seconds) {
        double[] times = IntStream.range(0, 3).mapToDouble(seconds).toArray();
        System.out.printf(
                Locale.ROOT,
                "| %s | %.2f s | %.2f s | %.2f | %.2f s | %.2f |%n",
                measure,
                times[0],
                times[1],
                times[1] / times[0],
                times[2],
                times[2] / times[0]);
    }
}
