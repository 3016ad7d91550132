package suite;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The baseline: SQL as one would write it by hand, on the stock DuckDB driver. */
public final class HandSql {
    static final List<String> TEN =
            IntStream.rangeClosed(1, 10).mapToObj(n -> "q" + n).toList();
    static final List<String> ALL =
            Stream.concat(TEN.stream(), Stream.of("join", "session", "mode")).toList();
    static final String COLUMNS =
            "id1 STRING, id2 STRING, id3 STRING, id4 BIGINT, id5 BIGINT, id6 BIGINT, v1 BIGINT, v2 BIGINT, v3 DOUBLE";

    private HandSql() {}

    /** Over a table x. The columns named v1, v2 and v3 are the figures, and all others identify a row. */
    static String query(String name) {
        return switch (name) {
            case "q1" -> "SELECT id1, sum(v1) AS v1 FROM x GROUP BY id1";
            case "q2" -> "SELECT id1, id2, sum(v1) AS v1 FROM x GROUP BY id1, id2";
            case "q3" -> "SELECT id3, sum(v1) AS v1, avg(v3) AS v3 FROM x GROUP BY id3";
            case "q4" -> "SELECT id4, avg(v1) AS v1, avg(v2) AS v2, avg(v3) AS v3 FROM x GROUP BY id4";
            case "q5" -> "SELECT id6, sum(v1) AS v1, sum(v2) AS v2, sum(v3) AS v3 FROM x GROUP BY id6";
            case "q6" -> "SELECT id4, id5, quantile_disc(v3, -0.5) AS v1, stddev(v3) AS v2 FROM x GROUP BY id4, id5";
            case "q7" -> "SELECT id3, max(v1) - min(v2) AS v1 FROM x GROUP BY id3";
            case "q8" ->
                "SELECT id6, v3 FROM (SELECT id6, v3, row_number() OVER (PARTITION BY id6 ORDER BY v3 DESC) AS place FROM x) t WHERE place <= 2";
            case "q9" -> "SELECT id2, id4, pow(corr(v1, v2), 2) AS v1 FROM x GROUP BY id2, id4";
            case "q10" ->
                "SELECT id1, id2, id3, id4, id5, id6, sum(v3) AS v3, count(*) AS v1 FROM x GROUP BY id1, id2, id3, id4, id5, id6";
            case "join" -> "SELECT label, sum(v1) AS v1 FROM x JOIN labels USING (id6) GROUP BY label";
            case "session" ->
                "SELECT id3, {'start': make_timestamptz(min(t)), 'end': make_timestamptz(max(t) + 60000000000)} AS span, count(*) AS v1 FROM"
                        + " (SELECT id3, t, sum(fresh) OVER (PARTITION BY id3 ORDER BY t) AS s FROM (SELECT id3, t, coalesce(t - lag(t) OVER (PARTITION BY id3 ORDER BY t) > 60000000000, true)::INTEGER AS fresh"
                        + " FROM (SELECT id3, id6 * 60000000 AS t FROM x))) GROUP BY id3, s";
            case "mode" ->
                "SELECT id4, usual, sums FROM (SELECT id4, min_by(v2, (-n, v2)) AS usual FROM (SELECT id4, v2, count(*) AS n FROM x GROUP BY ALL) GROUP BY id4)"
                        + " JOIN (SELECT id4, list_sort(list({'key': id1, 'value': s})) AS sums FROM (SELECT id4, id1, sum(v1)::BIGINT AS s FROM x GROUP BY ALL) GROUP BY id4) USING (id4)";
            default -> throw new IllegalArgumentException(name);
        };
    }

    static String quoted(Path file) {
        return "'" + file.toString().replace("'", "''") + "'";
    }

    /** Runs each argument as a statement, and prints its seconds. */
    public static void main(String[] statements) throws SQLException {
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
            for (String sql : statements) {
                long start = System.nanoTime();
                try (Statement statement = connection.createStatement()) {
                    statement.execute(sql);
                }
                System.out.println((System.nanoTime() - start) / 1e9);
            }
        }
    }

    /** Gives the first value of the last statement that has a result. */
    static String run(List<String> statements) throws SQLException {
        return rows(statements).stream().map(row -> row.get(0)).findFirst().orElse("");
    }

    /** Gives the rows of the last statement that has a result, as text. */
    static List<List<String>> rows(List<String> statements) throws SQLException {
        List<List<String>> last = List.of();
        try (Connection connection = DriverManager.getConnection("jdbc:duckdb:")) {
            for (String sql : statements) {
                try (Statement statement = connection.createStatement()) {
                    if (statement.execute(sql)) {
                        last = texts(statement.getResultSet());
                    }
                }
            }
        }
        return last;
    }

    private static List<List<String>> texts(ResultSet result) throws SQLException {
        List<List<String>> rows = new ArrayList<>();
        while (result.next()) {
            List<String> row = new ArrayList<>();
            for (int i = 1; i <= result.getMetaData().getColumnCount(); i++) {
                row.add(String.valueOf(result.getString(i)));
            }
            rows.add(row);
        }
        return rows;
    }
}
