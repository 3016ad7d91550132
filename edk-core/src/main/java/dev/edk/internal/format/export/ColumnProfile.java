package dev.edk.internal.format.export;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The shape of a column: for numbers and times the rows in equal steps from least to greatest, and for all else the commonest values. */
public record ColumnProfile(
        Field column, long nulls, Optional<List<String>> range, List<Map.Entry<String, Long>> bars) {
    private static final int STEPS = 16;
    private static final int COMMONEST = 5;

    public static List<ColumnProfile> of(StreamRows rows) {
        Sql sql = rows.sql();
        List<Term> terms = rows.flatTerms(sql);
        return IntStream.range(0, terms.size())
                .mapToObj(i -> of(rows, sql, rows.flatFields().get(i), terms.get(i)))
                .toList();
    }

    private static ColumnProfile of(StreamRows rows, Sql sql, Field field, Term value) {
        Kind kind = value.type().kind();
        Term v = new Term("v", value.type().orNull());
        TextSql text = new TextSql(sql);
        String from = "(SELECT " + value + " AS v FROM " + rows.view() + ")";
        long nulls = Long.parseLong(requireNonNull(rows.engine()
                .query("SELECT (count(*) - count(v))::VARCHAR FROM " + from)
                .get(0)
                .get(0)));
        if (!kind.number() && kind != Kind.DATE && kind != Kind.DATE_TIME) {
            return new ColumnProfile(
                    field,
                    nulls,
                    Optional.empty(),
                    bars(
                            rows,
                            Sql.fill(
                                    "SELECT left($0, 200), n::VARCHAR FROM (SELECT v, count(*) AS n FROM $1 WHERE v IS NOT NULL GROUP BY v ORDER BY n DESC, v LIMIT $2)",
                                    text.plain(v),
                                    from,
                                    COMMONEST)));
        }
        String placed = Sql.fill(
                "(SELECT * FROM (SELECT v, $0::DOUBLE / 2 AS x FROM $1) WHERE isfinite(x))",
                kind.number() ? "v" : "epoch_us(v)",
                from);
        List<@Nullable String> range = rows.engine()
                .query(Sql.fill(
                        "SELECT $0, $1 FROM (SELECT min(v) AS v, max(v) AS w FROM $2)",
                        text.plain(v),
                        text.plain(new Term("w", v.type())),
                        placed))
                .get(0);
        if (range.get(0) == null) {
            return new ColumnProfile(field, nulls, Optional.empty(), List.of());
        }
        return new ColumnProfile(
                field,
                nulls,
                Optional.of(range),
                bars(
                        rows,
                        Sql.fill(
                                "SELECT '', count(step)::VARCHAR FROM range($1) AS steps(i) LEFT JOIN"
                                        + " (SELECT CASE WHEN most > least THEN least($1 - 1, floor((x - least) / (most - least) * $1)) ELSE 0 END AS step FROM $0, (SELECT min(x) AS least, max(x) AS most FROM $0)) ON step = i GROUP BY i ORDER BY i",
                                placed,
                                STEPS)));
    }

    private static List<Map.Entry<String, Long>> bars(StreamRows rows, String query) {
        return rows.engine().query(query).stream()
                .map(row -> Map.entry(requireNonNull(row.get(0)), Long.valueOf(requireNonNull(row.get(1)))))
                .toList();
    }
}
