package dev.edk.cli.report;

import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.export.StreamRows;
import dev.edk.type.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A few rows in their flat columns, as text. */
record RowTable(List<Field> fields, List<List<@Nullable String>> rows) {
    static final RowTable NONE = new RowTable(List.of(), List.of());

    static RowTable of(StreamRows few) {
        List<List<@Nullable String>> rows = new ArrayList<>();
        try (Cursor cursor = few.cells()) {
            while (cursor.next()) {
                rows.add(cursor.row());
            }
        }
        return new RowTable(few.flatFields(), rows);
    }

    /** Up to the table's last row, so that more can follow. */
    void open(Html html, Subtotals subtotals) {
        html.raw("<div class=scroll tabindex=0><table><tr>");
        fields.forEach(field -> html.add("<th class=$0>$1", align(field), field.name()));
        rows.forEach(row -> row(html, row, subtotals));
    }

    void row(Html html, List<@Nullable String> row, Subtotals subtotals) {
        Set<Integer> totalled = subtotals.totalled(row);
        html.raw(totalled.isEmpty() ? "<tr>" : "<tr class=subtotal>");
        for (int i = 0; i < row.size(); i++) {
            html.add("<td class=$0>", align(fields.get(i)));
            if (totalled.contains(i)) {
                html.raw("<span class=all role=img aria-label=all></span>");
            } else {
                html.value(row.get(i));
            }
        }
    }

    static void close(Html html) {
        html.raw("</table></div>");
    }

    private static String align(Field field) {
        return field.type().kind().number() ? "number" : "text";
    }
}
