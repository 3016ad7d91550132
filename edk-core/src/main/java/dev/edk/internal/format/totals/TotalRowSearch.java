package dev.edk.internal.format.totals;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds a row near either end of a file of stored rows that holds half a column's sum, as a total does. It may raise a false
 * alarm: {@link Totals} then decides.
 */
public record TotalRowSearch(DuckDb engine, Path file, List<Field> fields) {
    private static final int SAMPLE_ROWS = 200;

    private List<Integer> numberColumns() {
        return IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).type().kind().number())
                .boxed()
                .toList();
    }

    /** The rows of one of several input files that share this one. */
    public record Part(long first, long rows, boolean mayHaveTotal) {}

    /** By a column that tells the input files apart. */
    public Map<Long, Part> parts(String column) {
        String part = Quoting.STANDARD.name(column);
        Map<Long, Part> parts = new HashMap<>();
        Map<Long, List<@Nullable String>> ends = new HashMap<>();
        for (List<@Nullable String> sums :
                engine.query(select(numberColumns(), "sum($0)::VARCHAR", part, "min(file_row_number)", "count(*)")
                        + " GROUP BY " + part)) {
            long first = parseLong(sums.get(1));
            long rows = parseLong(sums.get(2));
            parts.put(parseLong(sums.get(0)), new Part(first, rows, false));
            ends.put(first, sums);
            LongStream.range(Math.max(0, rows - Totals.TAIL), rows).forEach(row -> ends.put(first + row, sums));
        }
        for (List<@Nullable String> row : engine.query(select(numberColumns(), "$0::VARCHAR", "file_row_number")
                + " WHERE file_row_number IN (SELECT unnest(CAST('" + ends.keySet() + "' AS BIGINT[])))")) {
            List<@Nullable String> sums = requireNonNull(ends.get(parseLong(row.get(0))));
            if (IntStream.range(1, row.size()).anyMatch(i -> isHalfOf(number(row.get(i)), number(sums.get(i + 2))))) {
                parts.computeIfPresent(
                        parseLong(sums.get(0)), (key, found) -> new Part(found.first(), found.rows(), true));
            }
        }
        return parts;
    }

    private static long parseLong(@Nullable String text) {
        return Long.parseLong(requireNonNull(text));
    }

    private static boolean isHalfOf(double value, double sum) {
        return !Double.isFinite(sum) || Math.abs(sum / value - 2) <= 2 * Totals.TOLERANCE;
    }

    public boolean finds(long rows) {
        List<Integer> numbers = numberColumns();
        if (numbers.isEmpty()) {
            return false;
        }
        List<List<@Nullable String>> sample = new ArrayList<>();
        String all = select(numbers, "$0::VARCHAR");
        if (rows > SAMPLE_ROWS) {
            sample.addAll(engine.query(all + " WHERE file_row_number = 0"));
        }
        sample.addAll(
                engine.query(all + " WHERE file_row_number >= " + (rows - SAMPLE_ROWS) + " ORDER BY file_row_number"));
        // Without negative values, a sum is at least the sample's. That spares most columns a scan.
        List<Integer> signedColumns = rows <= SAMPLE_ROWS ? List.of() : signedColumns();
        for (int i = 0; i < numbers.size(); i++) {
            int place = i;
            double[] values =
                    sample.stream().mapToDouble(row -> number(row.get(place))).toArray();
            double[] ends = IntStream.range(0, values.length)
                    .filter(row -> row == 0 || row >= values.length - Totals.TAIL)
                    .mapToDouble(row -> values[row])
                    .filter(value -> value != 0)
                    .toArray();
            double least = Arrays.stream(values).sum();
            if (!signedColumns.contains(numbers.get(i))
                    && rows > SAMPLE_ROWS
                    && Arrays.stream(ends).allMatch(value -> 3 * value < least)) {
                continue;
            }
            double sum = rows <= SAMPLE_ROWS
                    ? least
                    : number(engine.query(select(List.of(numbers.get(i)), "sum($0)::VARCHAR"))
                            .get(0)
                            .get(0));
            if (!Double.isFinite(sum) || Arrays.stream(ends).anyMatch(value -> isHalfOf(value, sum))) {
                return true;
            }
        }
        return false;
    }

    /** The columns that may hold a negative value, by the file's statistics. */
    private List<Integer> signedColumns() {
        return engine
                .query("SELECT DISTINCT column_id::VARCHAR FROM parquet_metadata(" + Quoting.STANDARD.path(file)
                        + ") WHERE coalesce(TRY_CAST(stats_min_value AS DOUBLE) < 0, true)")
                .stream()
                .map(row -> Integer.valueOf(requireNonNull(row.get(0))))
                .toList();
    }

    private String select(List<Integer> columns, String form, String... before) {
        Sql sql = new Sql(engine.dialect());
        List<String> values = new ArrayList<>();
        Arrays.stream(before).forEach(value -> values.add(value + "::VARCHAR"));
        columns.forEach(i ->
                values.add(Sql.fill(form, sql.cast(sql.name(fields.get(i).name()), Type.FLOAT))));
        return "SELECT " + Sql.list(values) + " FROM " + DuckDb.parquet(List.of(file));
    }

    private static double number(@Nullable String text) {
        return text == null ? 0 : (Double) ScalarText.parse(Type.FLOAT, text.replace("-nan", "nan"), ZoneOffset.UTC);
    }
}
