package dev.edk.internal.format.parquet;

import dev.edk.internal.sql.Sql;
import dev.edk.internal.value.BadValue;
import java.util.Optional;

/** What can keep a scalar of a Parquet file from being read, although its column has the right type. */
public enum ParquetFlaw {
    OUT_OF_RANGE("is outside the years 1 to 9999", "Correct the value, or declare the column as a String."),
    JULIAN(
            "is too old to read from this file, whose writer counted dates before 1582-10-15 and times before 1900 in a legacy calendar",
            "Write the file again with Spark 3.1 or later, with spark.sql.parquet.datetimeRebaseModeInWrite and"
                    + " spark.sql.parquet.int96RebaseModeInWrite set to CORRECTED."),

    NOT_TEXT(
            "is binary data (shown in hex) and not UTF-8 text",
            "No type holds bytes, so leave the column out of the record."),
    TOO_WIDE(
            "is only close to the value, since a decimal of more than 38 digits cannot be read exactly",
            "Write the column with a precision of 38 or less, or declare it as a double.");

    /** Half of a surrogate pair, with which no text in a Parquet file can start. */
    private static final char MARK = 0xD800;

    private final String reason;
    private final String help;

    ParquetFlaw(String reason, String help) {
        this.reason = reason;
        this.help = help;
    }

    /** The condition under which a scalar has this flaw. Empty if no value of its column can. */
    public Optional<String> condition(ParquetColumn column, boolean julian, String value) {
        boolean date = column.is("DATE");
        boolean calendar = date || column.is("TIMESTAMP", "TIMESTAMP WITH TIME ZONE");
        return Optional.ofNullable(
                        switch (this) {
                            case OUT_OF_RANGE ->
                                calendar ? "($0 < DATE '0001-01-01' OR $0 >= DATE '10000-01-01')" : null;
                            case JULIAN ->
                                calendar && julian
                                        ? (date ? "$0 < DATE '1582-10-15'" : "$0 < DATE '1900-01-01'")
                                        : null;

                            case NOT_TEXT -> column.is("BLOB") ? "($0 IS NOT NULL AND try(decode($0)) IS NULL)" : null;
                            case TOO_WIDE -> column.is(ParquetColumn.WIDE_DECIMAL) ? "$0 IS NOT NULL" : null;
                        })
                .map(template -> Sql.fill(template, value));
    }

    /** JSON that stands for a flawed value, so that it is an error only if a declared field reads it, and then names that field. */
    String json(String value) {
        return Sql.fill(
                "concat('\"\\u$0$1 ', $2, '\"')",
                Integer.toHexString(MARK),
                name(),
                Sql.fill(this == NOT_TEXT ? "left(hex($0), 32)" : "CAST($0 AS VARCHAR)", value));
    }

    /** Throws {@link BadValue} if a text is the marker that {@link #json} wrote for a flawed value. */
    static void refuse(String text) {
        if (!text.isEmpty() && text.charAt(0) == MARK) {
            int space = text.indexOf(' ');
            ParquetFlaw flaw = valueOf(text.substring(1, space));
            throw new BadValue(text.substring(space + 1), flaw.reason).withHelp(flaw.help);
        }
    }
}
