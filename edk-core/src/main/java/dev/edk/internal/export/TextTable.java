package dev.edk.internal.export;

import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import java.io.IOException;
import java.io.Writer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Aligned columns for a terminal. */
public final class TextTable {
    /** The rows that set the widths. Later ones stream past. */
    private static final int MEASURED = 1000;

    private static final int WIDEST_PADDING = 60;

    private final int[] widths;
    private final Set<Integer> numeric;

    private TextTable(List<List<String>> rows, Set<Integer> numeric) {
        this.numeric = numeric;
        widths = IntStream.range(0, rows.get(0).size())
                .map(i -> Math.min(
                        WIDEST_PADDING,
                        rows.stream()
                                .mapToInt(row -> width(Text.printable(row.get(i))))
                                .max()
                                .orElse(0)))
                .toArray();
    }

    /** The first row is the header. Numeric columns, by index, are set to the right. */
    public static String of(List<List<String>> rows, Set<Integer> numeric) {
        return new TextTable(rows, numeric).block(rows);
    }

    /** The first rows of a stream, with long cells cut short. */
    public static String preview(StreamRows rows, int widestCell) {
        try (Cursor cursor = rows.cells()) {
            return of(
                    head(rows.flatFields(), cursor).stream()
                            .map(row -> row.stream()
                                    .map(cell -> Text.shorten(cell, widestCell))
                                    .toList())
                            .toList(),
                    numeric(rows.flatFields()));
        }
    }

    public static long print(List<Field> fields, Cursor cursor, Writer out) throws IOException {
        List<List<String>> head = head(fields, cursor);
        TextTable table = new TextTable(head, numeric(fields));
        out.write(table.block(head));
        long rows = head.size() - 1L;
        for (; rows >= MEASURED && cursor.next(); rows++) {
            out.write(table.line(cells(cursor)));
        }
        return rows;
    }

    private static Set<Integer> numeric(List<Field> fields) {
        return IntStream.range(0, fields.size())
                .filter(i -> fields.get(i).type().kind().number())
                .boxed()
                .collect(Collectors.toSet());
    }

    private static List<List<String>> head(List<Field> fields, Cursor cursor) {
        List<List<String>> rows =
                new ArrayList<>(List.of(fields.stream().map(Field::name).toList()));
        while (rows.size() <= MEASURED && cursor.next()) {
            rows.add(cells(cursor));
        }
        return rows;
    }

    private static List<String> cells(Cursor cursor) {
        return cursor.row().stream().map(cell -> cell == null ? "null" : cell).toList();
    }

    private String block(List<List<String>> rows) {
        return line(rows.get(0))
                + line(Arrays.stream(widths).mapToObj("─"::repeat).toList())
                + rows.stream().skip(1).map(this::line).collect(Collectors.joining());
    }

    private String line(List<String> cells) {
        return IntStream.range(0, widths.length)
                        .mapToObj(i -> {
                            String cell = Text.printable(cells.get(i));
                            String padding = " ".repeat(Math.max(0, widths[i] - width(cell)));
                            return numeric.contains(i) ? padding + cell : cell + padding;
                        })
                        .collect(Collectors.joining("  "))
                        .stripTrailing()
                + "\n";
    }

    private static int width(String text) {
        return text.codePoints()
                .map(c -> Character.getType(c) == Character.NON_SPACING_MARK ? 0 : Character.isIdeographic(c) ? 2 : 1)
                .sum();
    }
}
