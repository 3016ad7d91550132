package suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The finance template over a history of daily files: its full build, and a new day with corrections. */
record FinanceSuite(Bench bench) {
    private static final int ROWS_A_DAY = 82_192;
    private static final int CORRECTIONS = 10;
    /** More days than a workspace keeps commits, so that its size is that of any later day. */
    private static final int NEW_DAYS = 11;

    private static final String MONTHLY = """
            WITH latest AS (
              FROM read_csv('%1$s/drops/*.csv', types = {amount: 'DECIMAL(12, 2)'}) QUALIFY row_number() OVER (PARTITION BY id ORDER BY revision DESC) = 1),
            exact AS (
              SELECT i.*, (amount * 100)::BIGINT * ("USD per unit" * 1000000)::BIGINT AS usd
              FROM latest i ASOF JOIN read_csv('%1$s/rates.csv', types = {'USD per unit': 'DECIMAL(12, 6)'}) r ON i.currency = r.currency AND i.day >= r.since)
            SELECT strftime(day, '%%Y-%%m') AS month, region, count(*) AS count, count(*) FILTER (revision > 1) AS corrected,
              sum(usd // 1000000 + (usd %% 1000000 + usd // 1000000 %% 2 > 500000)::INT)::DECIMAL(18, 0) * 0.01 AS revenue
            FROM exact GROUP BY ALL""";

    void run() throws IOException, SQLException {
        System.out.println(
                "| Days of history | Full build | A new day | Ratio | Size beside a fresh workspace |\n|---|---|---|---|---|");
        for (int days : List.of(36, 365)) {
            measure(days);
        }
    }

    /** A day's invoices, and corrections to some of any earlier day. */
    private Path day(int day) throws IOException, SQLException {
        Path file = Files.createDirectories(bench.folder().resolve("invoices"))
                .resolve(String.format(Locale.ROOT, "%03d.csv", day));
        if (!Files.exists(file)) {
            HandSql.run(List.of(String.format(Locale.ROOT, """
                    COPY (SELECT printf('INV%%09d', i) AS id, revision, DATE '2024-01-01' + (i // %2$d)::INT AS day,
                      'Region ' || hash(i) %% 5000 %% 8 AS region, 'Customer ' || hash(i) %% 5000 AS customer,
                      ['USD', 'EUR', 'GBP'][(1 + hash(i, 1) %% 3)::INT] AS currency,
                      (hash(i, revision) %% 300000 + CASE WHEN i %% 100000 = 0 THEN 600000 ELSE 0 END)::DECIMAL(10, 0) * 0.01 AS amount
                    FROM (SELECT i, 1 AS revision FROM range(%1$d * %2$d, (%1$d + 1) * %2$d) t(i)
                      UNION ALL SELECT DISTINCT (hash(i, %1$d) %% (%1$d * %2$d))::BIGINT, %1$d + 1 FROM range(least(%1$d, 1) * %3$d) t(i)))
                    TO '%4$s.part' (FORMAT csv)""", day, ROWS_A_DAY, CORRECTIONS, file)));
            Files.move(Path.of(file + ".part"), file);
        }
        return file;
    }

    private void add(Path project, int day) throws IOException, SQLException {
        Files.createLink(project.resolve("drops").resolve(day(day).getFileName()), day(day));
    }

    private double deploy(Path project, String workspace) throws IOException {
        return bench.edk("template", "deploy", project.toString(), "-ycw", workspace, "--json", "--overwrite");
    }

    private void measure(int days) throws IOException, SQLException {
        Path project = bench.folder().resolve("finance");
        bench.time(Stream.of("rm", "-rf", project.toString()));
        Files.createDirectories(project.resolve("drops"));
        Files.copy(
                bench.root().resolve("templates/finance/Finance.java"),
                project.resolve("Finance.java"),
                StandardCopyOption.REPLACE_EXISTING);
        HandSql.run(List.of(
                "COPY (SELECT currency, DATE '2024-01-01' + 7 * week::INT AS since, (900000 + hash(currency, week) % 400000)::DECIMAL(9, 0) * 0.000001"
                        + " AS \"USD per unit\" FROM range(60) t(week), (VALUES ('USD'), ('EUR'), ('GBP')) c(currency)) TO '"
                        + project.resolve("rates.csv") + "'"));
        for (int day = 0; day < days + NEW_DAYS; day++) {
            day(day);
        }
        for (int day = 0; day < days; day++) {
            add(project, day);
        }
        bench.edk("template", "deploy", project.toString(), "-ycw", "finance", "--dry-run", "--overwrite");
        double full = bench.medians(() -> {
                    bench.remove("finance");
                    return deploy(project, "finance");
                })
                .get(0);
        double sizeOfADay = size() / days;
        List<Double> daily = new ArrayList<>();
        for (int day = days; day < days + NEW_DAYS; day++) {
            add(project, day);
            daily.add(deploy(project, "finance"));
        }
        double one = daily.stream().sorted().toList().get(NEW_DAYS / 2);
        System.out.printf(
                Locale.ROOT,
                "| %d | %.1f s | %.2f s | %.3f | %.2f |%n",
                days,
                full,
                one,
                one / full,
                size() / (sizeOfADay * (days + NEW_DAYS)));
        check(project);
    }

    private double size() throws IOException {
        return bench.megabytes("finance");
    }

    private void check(Path project) throws SQLException {
        String wrong = HandSql.run(
                List.of(
                        "SELECT count(*) FROM (" + MONTHLY.formatted(project) + ") a FULL JOIN read_csv('"
                                + project.resolve("out/monthly.csv")
                                + "', types = {month: VARCHAR, 'Revenue USD': 'DECIMAL(18, 2)'}) b USING (month, region)"
                                + " WHERE (a.count, a.corrected, a.revenue) IS DISTINCT FROM (b.count, b.corrected, b.\"Revenue USD\")"));
        if (!wrong.equals("0")) {
            throw new IllegalStateException("The monthly report differs from hand-written SQL in " + wrong + " rows");
        }
    }
}
