package suite;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The six streams of the bookings template as hand-written SQL: the baseline, and the judge of the answers. */
record BookingsSql(Bench bench, Path project) {
    static String guests(Path project) {
        return "read_csv(" + HandSql.quoted(project.resolve("guests.csv"))
                + ", header = true, columns = {guest: 'BIGINT', country: 'VARCHAR', tier: 'VARCHAR', rate: 'DECIMAL(6, 4)'})";
    }

    private Map<String, String> queries() {
        Map<String, String> queries = new LinkedHashMap<>();
        queries.put("Bookings", """
                FROM read_csv(%s, header = true, auto_detect = false,
                  columns = {id: 'VARCHAR', revision: 'BIGINT', day: 'DATE', guest: 'BIGINT', nights: 'BIGINT', price: 'DECIMAL(10, 2)'})""".formatted(HandSql.quoted(project.resolve("drops/*.csv"))));
        queries.put("Guests", "FROM " + guests(project));
        queries.put("Priced", """
                SELECT b.*, country, round(price * rate, 2) AS amount
                FROM (FROM Bookings QUALIFY row_number() OVER (PARTITION BY id ORDER BY revision DESC) = 1) b JOIN Guests USING (guest)""");
        queries.put(
                "ByDay",
                "SELECT day, count(*) AS bookings, sum(nights)::BIGINT AS nights, sum(amount) AS revenue FROM Priced GROUP BY ALL");
        queries.put(
                "ByGuest",
                "SELECT guest, country, count(*) AS bookings, sum(amount) AS revenue FROM Priced GROUP BY ALL");
        queries.put(
                "ByCountry",
                "SELECT country, count(*) AS guests, sum(bookings)::BIGINT AS bookings, sum(revenue) AS revenue FROM ByGuest GROUP BY ALL");
        return queries;
    }

    private String file(String stream) {
        return HandSql.quoted(project.resolveSibling("bookings-sql").resolve(stream + ".parquet"));
    }

    /** Stores each stream as Parquet, in a process of its own. */
    double run() throws IOException {
        Files.createDirectories(project.resolveSibling("bookings-sql"));
        List<String> statements = new ArrayList<>(List.of("SET preserve_insertion_order = false"));
        queries().forEach((stream, query) -> {
            statements.add("COPY (" + query + ") TO " + file(stream));
            statements.add("CREATE VIEW " + stream + " AS FROM " + file(stream));
        });
        return bench.sql(statements);
    }

    /** Fails unless each stream has the rows that the SQL gives now, by their number and the sum of their hashes. */
    void check(String... workspaces) throws IOException, SQLException {
        run();
        for (String stream : queries().keySet()) {
            String columns = HandSql.run(
                    List.of("SELECT string_agg(column_name, ', ') FROM (DESCRIBE FROM " + file(stream) + ")"));
            String digest = "SELECT count(*) || ' rows with the hash ' || sum(hash(concat_ws('|', " + columns
                    + "))) AS digest FROM ";
            String expected = HandSql.run(List.of(digest + file(stream)));
            for (String workspace : workspaces) {
                bench.edk("query", "-w", workspace, "--format", "csv", digest + stream);
                String actual = bench.output().lines().toList().get(1);
                if (!actual.equals(expected)) {
                    throw new IllegalStateException(
                            stream + " of " + workspace + " has " + actual + ", and should have " + expected);
                }
            }
        }
    }
}
