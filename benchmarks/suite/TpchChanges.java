package suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/** All queries of templates/tpch over Delta tables, refreshed after small changes, beside their full build. */
record TpchChanges(Bench bench) {
    private static final String SCALE = Bench.setting("TPCH_SCALE", "10");
    private static final String NAME = "tpch-changes";
    private static final int SLOWEST_SHOWN = 5;

    /** A query's share of one deploy. */
    private record Query(int number, String action, double seconds) {}

    private Path generated() {
        return bench.folder().resolve("tpch" + SCALE);
    }

    private Path deltaTables() {
        return bench.folder().resolve("tpch" + SCALE + "-delta");
    }

    void run() throws IOException, SQLException {
        if (bench.runs() > TpchDelta.CHANGES) {
            throw new IllegalArgumentException("tpchChanges has changes for at most " + TpchDelta.CHANGES + " runs");
        }
        TpchData.generate(generated(), Double.parseDouble(SCALE));
        var tables = new TpchDelta(generated(), deltaTables());
        writeTemplate();
        bench.remove(NAME);
        deploy("--dry-run");
        double full = bench.medians(() -> {
                    bench.remove(NAME);
                    return deploy();
                })
                .get(0);
        List<Query> built = queries();
        measure("0.1% of orders came and as many left", tables, List.of("orders", "lineitem"), full, built);
        measure("0.1% of parts and customers changed", tables, List.of("part", "customer"), full, built);
    }

    private void measure(String change, TpchDelta tables, List<String> changed, double full, List<Query> built)
            throws IOException, SQLException {
        List<List<Query>> deploys = new ArrayList<>();
        double seconds = bench.medians(() -> {
                    tables.change(changed, deploys.size());
                    double one = deploy();
                    deploys.add(queries());
                    return one;
                })
                .get(0);
        Bench.report("TPC-H at scale " + SCALE + " after " + change + ", beside a full build", seconds, full);
        for (int run = 0; run < deploys.size(); run++) {
            String prefix = "Of deploy " + (run + 1) + ", Q";
            deploys.get(run).stream()
                    .sorted(Comparator.comparing(Query::seconds).reversed())
                    .limit(SLOWEST_SHOWN)
                    .forEach(query -> Bench.report(
                            prefix + query.number() + " (" + query.action() + ")",
                            query.seconds(),
                            built.get(query.number() - 1).seconds()));
        }
        check(tables);
    }

    /** The template as it is, but for the kind of its sources. */
    private void writeTemplate() throws IOException {
        Path project = bench.folder().resolve(NAME);
        bench.time(Stream.of("rm", "-rf", project.toString()));
        bench.time(Stream.of("cp", "-r", bench.root() + "/templates/tpch", project.toString()));
        Path tables = project.resolve("Tables.java");
        Files.writeString(tables, Files.readString(tables).replace(".external(", ".delta("));
    }

    private double deploy(String... more) throws IOException {
        return bench.edk(Stream.concat(
                        Stream.of("template", "deploy", NAME, "-ycw", NAME, "--json", "--var", "data=" + deltaTables()),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    /** By the last deploy's report, in the order of their numbers. */
    private List<Query> queries() throws IOException {
        List<Query> queries = new ArrayList<>();
        for (int number = 1; number <= TpchReference.QUERIES; number++) {
            String stream = "Pipeline.Q" + number;
            queries.add(new Query(number, bench.streamAction(stream), bench.streamSeconds(stream)));
        }
        return queries;
    }

    private void check(TpchDelta tables) throws IOException, SQLException {
        for (int number = 1; number <= TpchReference.QUERIES; number++) {
            var reference = new TpchReference(number);
            List<String> statements = new ArrayList<>(tables.views());
            statements.addAll(reference.statements("%s"));
            bench.edk("stream", "get", "Pipeline.Q" + number, "-w", NAME, "--format", "csv", "--exact");
            reference.check(bench.folder().resolve("out"), generated(), HandSql.rows(statements));
        }
    }
}
