package suite;

import static suite.TpchTogether.numbers;

import dev.edk.codegen.TemplateLoader;
import dev.edk.deploy.Action;
import dev.edk.deploy.Edk;
import dev.edk.deploy.Options;
import dev.edk.deploy.Report;
import dev.edk.dsl.Template;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The queries of templates/tpch from an {@link Edk} that stays open, beside their SQL on a connection that does. The workspace
 * knows the sources and holds no result.
 */
public final class WarmTpch {
    private static final int WARM_UP_ROUNDS = 3;

    private final Edk edk;
    private final Statement sql;
    private final Path tables;
    private final Template sources;
    private final Template queries;

    private WarmTpch(Edk edk, Statement sql, Path project, Path tables) {
        this.edk = edk;
        this.sql = sql;
        this.tables = tables;
        TemplateLoader loader = new TemplateLoader(Path.of("home/cache"));
        sources = loader.load(project, Optional.empty(), Map.of("data", tables.toString(), "only", "0"))
                .template();
        queries = loader.load(project, Optional.empty(), Map.of("data", tables.toString()))
                .template();
    }

    /** Takes the template's folder, that of the tables and the number of runs. It leaves both sides' answers to be checked. */
    public static void main(String[] args) throws IOException, SQLException {
        try (Edk edk = Edk.open(Path.of("home/workspaces/tpch"));
                Connection connection = DriverManager.getConnection("jdbc:duckdb:");
                Statement sql = connection.createStatement()) {
            new WarmTpch(edk, sql, Path.of(args[0]), Path.of(args[1])).run(Integer.parseInt(args[2]));
        }
    }

    /** In each round, index 0 is the time of all queries together, and any other that of one query by itself. */
    private void run(int runs) throws IOException, SQLException {
        List<double[]> ours = new ArrayList<>();
        List<double[]> theirs = new ArrayList<>();
        for (int round = -WARM_UP_ROUNDS; round < runs; round++) {
            double[] deployed = deployed();
            double[] byHand = byHand();
            if (round >= 0) {
                ours.add(deployed);
                theirs.add(byHand);
            }
        }
        Bench.report(
                "All 22 TPC-H queries from a warm `Edk`, beside a warm connection", median(ours, 0), median(theirs, 0));
        TpchTogether.reportWorst("Q%d by itself", number -> median(ours, number), number -> median(theirs, number));
    }

    private static double median(List<double[]> rounds, int index) {
        return rounds.stream().map(round -> round[index]).sorted().toList().get(rounds.size() / 2);
    }

    private double[] deployed() {
        double[] seconds = new double[TpchReference.QUERIES + 1];
        edk.deploy(sources, tables);
        numbers().forEach(number -> {
            String name = "Pipeline.Q" + number;
            seconds[number] =
                    built(edk.deploy(queries, tables, Options.defaults().withSelect(List.of(name))), name) / 1e3;
        });
        edk.deploy(sources, tables);
        long start = System.nanoTime();
        Report all = edk.deploy(queries, tables);
        seconds[0] = (System.nanoTime() - start) / 1e9;
        numbers().forEach(number -> built(all, "Pipeline.Q" + number));
        return seconds;
    }

    /** The milliseconds that a stream took, which must have been built from all rows. */
    private static long built(Report report, String name) {
        return report.streams().stream()
                .filter(stream -> stream.name().equals(name) && stream.action() == Action.BUILT)
                .findFirst()
                .orElseThrow()
                .millis();
    }

    private double[] byHand() throws IOException, SQLException {
        double[] seconds = new double[TpchReference.QUERIES + 1];
        for (int number : numbers().toArray()) {
            for (String statement :
                    new TpchReference(number).statements(tables, "COPY (%s) TO 'answer" + number + ".parquet'")) {
                long start = System.nanoTime();
                sql.execute(statement.replaceFirst("^CREATE VIEW", "CREATE OR REPLACE VIEW"));
                // Only the last statement is the query.
                seconds[number] = (System.nanoTime() - start) / 1e9;
            }
            seconds[0] += seconds[number];
        }
        return seconds;
    }
}
