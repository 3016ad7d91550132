package dev.edk.internal.export;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Limits;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.dhatim.fastexcel.Workbook;
import org.dhatim.fastexcel.Worksheet;

/** Writes streams as the sheets of a workbook. A value that no Excel cell holds exactly is written as text. */
public final class Workbooks {
    private static final int MOST_ROWS = 1_048_575;
    private static final int LONGEST_TEXT = 32_767;
    private static final int LONGEST_NAME = 31;
    private static final int EXACT_DIGITS = 15;
    private static final int FLUSHED_ROWS = 1000;
    private static final LocalDate FIRST_DAY = LocalDate.of(1900, 3, 1);
    private static final Pattern UNWRITABLE =
            Pattern.compile("[\\x00-\\x08\\x0B-\\x1F\uFFFE\uFFFF]|_(?=x[0-9A-Fa-f]{4}_)");

    private Workbooks() {}

    /** The sheets are named after the map's keys. */
    public static long write(List<Map.Entry<String, StreamRows>> sheets, OutputStream out) throws IOException {
        Workbook book = new Workbook(out, "EDK", "1.0");
        Set<String> taken = new HashSet<>();
        long rows = 0;
        for (Map.Entry<String, StreamRows> each : sheets) {
            String name = each.getKey().replaceAll("[\\\\/?*\\[\\]:]|^'|'$", "_");
            String unique = cut(name, LONGEST_NAME);
            for (int n = 2; !taken.add(unique.toLowerCase(Locale.ROOT)); n++) {
                unique = cut(name, LONGEST_NAME - 6) + " (" + n + ")";
            }
            rows += fill(book.newWorksheet(unique), each.getValue());
        }
        book.finish();
        return rows;
    }

    private static String cut(String name, int length) {
        return name.length() <= length
                ? name
                : name.substring(0, Character.isHighSurrogate(name.charAt(length - 1)) ? length - 1 : length);
    }

    private static long fill(Worksheet sheet, StreamRows rows) throws IOException {
        List<Field> fields = rows.flatFields();
        if (fields.size() > Limits.COLUMNS) {
            throw tooBig(sheet, Text.count(Limits.COLUMNS, "column"));
        }
        sheet.freezePane(0, 1);
        for (int i = 0; i < fields.size(); i++) {
            text(sheet, 0, i, fields.get(i).name());
            sheet.style(0, i).bold().set();
            int valueWidth = fields.get(i).type().kind() == Kind.DATE_TIME ? 24 : 16;
            sheet.width(i, Math.min(60, Math.max(fields.get(i).name().length() + 2, valueWidth)));
        }
        int row = 0;
        try (Cursor cursor = rows.cells()) {
            while (cursor.next()) {
                if (++row > MOST_ROWS) {
                    throw tooBig(sheet, Text.count(MOST_ROWS, "row") + " below the header");
                }
                for (int i = 0; i < fields.size(); i++) {
                    String value = cursor.get(i);
                    if (value != null) {
                        cell(sheet, row, i, fields.get(i).type(), value);
                    }
                }
                if (row % FLUSHED_ROWS == 0) {
                    sheet.flush();
                }
            }
        }
        sheet.finish();
        return row;
    }

    private static void cell(Worksheet sheet, int row, int column, Type type, String text) {
        Object value = type.kind().nested() || type.kind() == Kind.STRING
                ? text
                : ScalarText.parse(type, text, ZoneOffset.UTC);
        if (value instanceof Boolean flag) {
            sheet.value(row, column, flag);
        } else if (value instanceof Double number && Double.isFinite(number)) {
            sheet.value(row, column, number);
        } else if ((value instanceof Long || value instanceof BigDecimal)
                && new BigDecimal(text).precision() <= EXACT_DIGITS) {
            sheet.value(row, column, new BigDecimal(text));
            sheet.style(row, column)
                    .format(type.scale() == 0 ? "0" : "0." + "0".repeat(Math.min(30, type.scale())))
                    .set();
        } else if (value instanceof LocalDate day && !day.isBefore(FIRST_DAY)) {
            sheet.value(row, column, day);
            sheet.style(row, column).format("yyyy-mm-dd").set();
        } else if (value instanceof Instant time
                && time.equals(time.truncatedTo(ChronoUnit.MILLIS))
                && !LocalDate.ofInstant(time, ZoneOffset.UTC).isBefore(FIRST_DAY)) {
            sheet.value(row, column, LocalDateTime.ofInstant(time, ZoneOffset.UTC));
            String fraction = time.equals(time.truncatedTo(ChronoUnit.SECONDS)) ? "" : ".000";
            sheet.style(row, column).format("yyyy-mm-dd hh:mm:ss" + fraction).set();
        } else {
            text(sheet, row, column, text);
        }
    }

    private static void text(Worksheet sheet, int row, int column, String text) {
        if (text.length() > LONGEST_TEXT) {
            throw tooBig(sheet, Text.count(LONGEST_TEXT, "character") + " in a cell, in row " + (row + 1));
        }
        String escaped = UNWRITABLE
                .matcher(text)
                .replaceAll(found -> String.format(
                        Locale.ROOT, "_x%04X_", (int) found.group().charAt(0)));
        sheet.value(row, column, escaped);
    }

    private static EdkException tooBig(Worksheet sheet, String limit) {
        return Code.BAD_VALUE.error(
                "Sheet " + Text.quote(sheet.getName()) + " passes Excel's limit of " + limit + ".",
                "Write CSV or Parquet instead, or aggregate first.");
    }
}
