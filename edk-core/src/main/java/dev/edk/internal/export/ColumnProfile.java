package dev.edk.internal.export;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The shape of a column. */
public record ColumnProfile(Field column, long nulls, Spread spread) {
    private static final int STEPS = 20;
    private static final int COMMONEST = 5;
    private static final int LONGEST_TEXT = 500;

    /** How the values that are not null are spread. */
    public sealed interface Spread {}

    /** The commonest values with their rows, out of so many different ones. */
    public record Counts(List<Map.Entry<String, Long>> commonest, long distinct) implements Spread {}

    /** For many numbers or times: the rows in equal steps from the least to the greatest, and those with NaN or an infinity. */
    public record Histogram(String least, String greatest, List<Long> steps, long notFinite) implements Spread {}

    public static List<ColumnProfile> of(StreamRows rows) {
        Sql sql = rows.sql();
        List<Term> terms = rows.flatTerms(sql);
        List<Field> fields = rows.flatFields();
        return IntStream.range(0, terms.size())
                .mapToObj(i -> of(rows, new TextSql(sql), fields.get(i), terms.get(i)))
                .toList();
    }

    private static ColumnProfile of(StreamRows rows, TextSql text, Field field, Term value) {
        Kind kind = value.type().kind();
        Term v = new Term("v", value.type().orNull());
        String from = "(SELECT " + value + " AS v FROM " + rows.view() + ")";
        if (!kind.number() && kind != Kind.DATE && kind != Kind.DATE_TIME) {
            return counted(rows, field, text.plain(v), from);
        }
        // Halved, so that the distance between any two floats is finite.
        String placed = Sql.fill("(SELECT v, $0::DOUBLE / 2 AS x FROM $1)", kind.number() ? "v" : "epoch_us(v)", from);
        List<@Nullable String> range = rows.engine()
                .query(Sql.fill(
                        "SELECT $0, $1, nulls::VARCHAR, odd::VARCHAR, low::VARCHAR, high::VARCHAR, (low < high AND kinds > $3)::VARCHAR FROM"
                                + " (SELECT min(v) FILTER (isfinite(x)) AS v, max(v) FILTER (isfinite(x)) AS w, min(x) FILTER (isfinite(x)) AS low, max(x) FILTER (isfinite(x)) AS high,"
                                + " count(*) - count(v) AS nulls, count(*) FILTER (NOT isfinite(x)) AS odd, approx_count_distinct(v) AS kinds FROM $2)",
                        text.plain(v),
                        text.plain(new Term("w", v.type())),
                        placed,
                        COMMONEST))
                .get(0);
        if (!"true".equals(range.get(6))) {
            return counted(rows, field, text.plain(v), from);
        }
        double low = Double.parseDouble(requireNonNull(range.get(4)));
        double span = Double.parseDouble(requireNonNull(range.get(5))) - low;
        // Steps of whole numbers or days each cover equally many, or even values would look uneven.
        double unit = kind == Kind.INTEGER ? 0.5 : kind == Kind.DATE ? Values.MICROS_PER_DAY / 2.0 : 0;
        double width = unit == 0 ? span / STEPS : unit * Math.ceil((span / unit + 1) / STEPS);
        int steps = (int) (unit == 0 ? STEPS : Math.min(STEPS, Math.floor(span / width) + 1));
        List<Long> counts = rows
                .engine()
                .query(Sql.fill(
                        "SELECT count(step)::VARCHAR FROM range($1) AS steps(i) LEFT JOIN"
                                + " (SELECT least($1 - 1, floor((x - '$2'::DOUBLE) / '$3'::DOUBLE)) AS step FROM $0 WHERE isfinite(x)) ON step = i GROUP BY i ORDER BY i",
                        placed,
                        steps,
                        low,
                        Math.max(width, Double.MIN_VALUE)))
                .stream()
                .map(row -> number(row, 0))
                .toList();
        return new ColumnProfile(
                field,
                number(range, 2),
                new Histogram(requireNonNull(range.get(0)), requireNonNull(range.get(1)), counts, number(range, 3)));
    }

    private static ColumnProfile counted(StreamRows rows, Field field, String text, String from) {
        List<List<@Nullable String>> found = rows.engine()
                .query(Sql.fill(
                        "SELECT CASE WHEN v IS NOT NULL THEN left($0, $3) END, n::VARCHAR, kinds::VARCHAR FROM (SELECT v, count(*) AS n, count(v) OVER () AS kinds FROM $1"
                                + " GROUP BY v ORDER BY v IS NOT NULL, n DESC, v LIMIT $2 + 1) ORDER BY n DESC, v",
                        text,
                        from,
                        COMMONEST,
                        LONGEST_TEXT));
        return new ColumnProfile(
                field,
                found.stream()
                        .filter(row -> row.get(0) == null)
                        .mapToLong(row -> number(row, 1))
                        .sum(),
                new Counts(
                        found.stream()
                                .filter(row -> row.get(0) != null)
                                .limit(COMMONEST)
                                .map(row -> Map.entry(requireNonNull(row.get(0)), number(row, 1)))
                                .toList(),
                        found.isEmpty() ? 0 : number(found.get(0), 2)));
    }

    private static long number(List<@Nullable String> row, int column) {
        return Long.parseLong(requireNonNull(row.get(column)));
    }
}
