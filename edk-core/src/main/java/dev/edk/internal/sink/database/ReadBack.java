package dev.edk.internal.sink.database;

import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.export.StreamRows;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ObjIntConsumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Proves that a table holds the values that a sink has sent, since databases round, trim and replace them without a word. For each column
 * it sums the hashes of what was sent, less those of what is read back.
 */
final class ReadBack {
    /** Values are summed in so many parts by their hash, so that one part is small enough to be searched for the value that differs. */
    private static final int PARTS = 1024;

    private static final int SEARCHED = 16;

    private final TableCells cells;
    private final long[][] sums;

    ReadBack(TableCells cells) {
        this.cells = cells;
        sums = new long[cells.fields().size()][PARTS];
    }

    /** Notes a cell, in its standard spelling. */
    void sent(int column, @Nullable String cell) {
        add(column, cells.canonical(column, cell), 1);
    }

    /** Refuses a table whose values are not those that were sent. */
    void verify(StreamRows rows) throws SQLException {
        stored((value, column) -> add(column, value, -1));
        for (int column = 0; column < sums.length; column++) {
            for (int part = 0; part < PARTS; part++) {
                if (sums[column][part] != 0) {
                    throw difference(rows, column);
                }
            }
        }
    }

    private void add(int column, String value, int sign) {
        long hash = hash(value);
        sums[column][part(hash)] += sign * hash;
    }

    private static int part(long hash) {
        return Math.floorMod(hash >> Integer.SIZE, PARTS);
    }

    /** FNV-1a, with a last mixing, so that values which differ alike do not cancel in a sum. */
    private static long hash(String text) {
        long hash = 0xcbf29ce484222325L;
        for (int i = 0; i < text.length(); i++) {
            hash = (hash ^ text.charAt(i)) * 0x100000001b3L;
        }
        hash = (hash ^ (hash >>> 32)) * 0x9e3779b97f4a7c15L;
        return hash ^ (hash >>> 29);
    }

    /** Hands over each stored value with its column. */
    private void stored(ObjIntConsumer<String> each) throws SQLException {
        cells.table()
                .eachRow(
                        cells.columns(),
                        "",
                        row -> IntStream.range(0, row.size())
                                .forEach(i -> each.accept(cells.canonical(i, row.get(i)), i)));
    }

    /** Names a value that was sent more often than it came back. Only the first parts that differ are searched. */
    private RuntimeException difference(StreamRows rows, int column) throws SQLException {
        Map<String, Long> surplus = new HashMap<>();
        List<Integer> parts = IntStream.range(0, PARTS)
                .filter(part -> sums[column][part] != 0)
                .limit(SEARCHED)
                .boxed()
                .toList();
        ObjIntConsumer<String> count = (value, sign) -> {
            if (parts.contains(part(hash(value)))) {
                surplus.merge(value, (long) sign, Long::sum);
            }
        };
        try (Cursor cursor = rows.cells()) {
            while (cursor.next()) {
                count.accept(cells.canonical(column, cursor.get(column)), 1);
            }
        }
        stored((value, i) -> {
            if (i == column) {
                count.accept(value, -1);
            }
        });
        return cells.doesNotFit(column, example(surplus, 1), example(surplus, -1));
    }

    private static Optional<String> example(Map<String, Long> surplus, int sign) {
        return surplus.entrySet().stream()
                .filter(each -> Long.signum(each.getValue()) == sign)
                .map(Map.Entry::getKey)
                .min(Comparator.naturalOrder());
    }
}
