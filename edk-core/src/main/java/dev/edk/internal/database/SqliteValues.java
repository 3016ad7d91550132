package dev.edk.internal.database;

import java.math.BigDecimal;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** SQLite has only integers, floats and text, and converts a value by its column's declared type without a word. This keeps each exact. */
public final class SqliteValues {
    /** The digits that a decimal keeps on its way through a float. */
    static final int FLOAT_DIGITS = 15;

    private static final int MICRO_DIGITS = 6;
    private static final Pattern SIZE = Pattern.compile("\\(\\s*(\\d{1,9})\\s*(?:,\\s*(\\d{1,9})\\s*)?\\)");
    private static final DateTimeFormatter SECONDS = DateTimeFormatter.ofPattern("uuuu-MM-dd HH:mm:ss", Locale.ROOT);

    private SqliteValues() {}

    /** A column by its declared type, of which SQLite reads only some letters. One without a type holds whatever it is given. */
    public static TableColumn column(String name, String declared) {
        String type = declared.toUpperCase(Locale.ROOT);
        Matcher size = SIZE.matcher(type);
        boolean sized = size.find();
        int first = sized ? Integer.parseInt(size.group(1)) : 0;
        int second = sized && size.group(2) != null ? Integer.parseInt(size.group(2)) : 0;
        String bare = declared.replaceFirst("\\s*\\(.*", "");
        if (type.contains("INT")) {
            return new TableColumn(name, Types.BIGINT, bare, 0, 0);
        }
        if (type.matches(".*(CHAR|CLOB|TEXT).*")) {
            return new TableColumn(name, Types.VARCHAR, bare, sized ? first : Integer.MAX_VALUE, 0);
        }
        if (type.isEmpty() || type.contains("BLOB")) {
            return new TableColumn(name, type.isEmpty() ? Types.NULL : Types.BLOB, bare, 0, 0);
        }
        if (type.matches(".*(REAL|FLOA|DOUB).*")) {
            return new TableColumn(name, Types.DOUBLE, bare, 0, 0);
        }
        if (type.matches(".*(DATETIME|TIMESTAMP).*")) {
            return new TableColumn(name, Types.TIMESTAMP, bare, 0, sized ? first : MICRO_DIGITS);
        }
        return new TableColumn(
                name,
                type.contains("BOOL") ? Types.BOOLEAN : type.equals("DATE") ? Types.DATE : Types.DECIMAL,
                bare,
                first,
                second);
    }

    /** What to bind for a value. Times are text in UTC, as SQLite's own functions write them. */
    public static @Nullable Object parameter(TableColumn column, @Nullable Object value) {
        if (value instanceof Double number && number.isNaN()) {
            throw column.unfit("NaN", "SQLite would store null for it. Filter such rows out, or replace the value.");
        }
        if (value instanceof BigDecimal number) {
            boolean fits = number.stripTrailingZeros().precision() <= FLOAT_DIGITS;
            if (column.type() == Types.VARCHAR || (column.type() == Types.NULL && !fits)) {
                return number.toPlainString();
            }
            if (!fits) {
                throw column.unfit(
                        number.toPlainString(),
                        "SQLite keeps 15 digits there. Round the value, or make the column TEXT.");
            }
            return number.doubleValue();
        }
        if (value instanceof LocalDateTime time) {
            return SECONDS.format(time)
                    + (time.get(ChronoField.MICRO_OF_SECOND) == 0
                            ? ""
                            : String.format(Locale.ROOT, ".%06d", time.get(ChronoField.MICRO_OF_SECOND)));
        }
        return value instanceof LocalDate ? value.toString() : value;
    }
}
