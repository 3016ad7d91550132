package dev.edk.internal.format;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.text.Form;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.BadValue;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Gives the values of rows that were read their columns' {@link Form}, so that they equal those that a program writes. */
public final class Forms {
    private static final Quoting QUOTING = Quoting.STANDARD;

    private Forms() {}

    /** {@code value} is the SQL of $0 in its form, which is null if it has none. */
    private record Rule(String value, String wanted) {}

    private static Rule rule(Form form) {
        return switch (form.of()) {
            case UUID -> new Rule("CAST(TRY_CAST(trim($0) AS UUID) AS VARCHAR)", "a UUID");
            case LOCAL_TIME ->
                new Rule(
                        "CASE WHEN regexp_full_match(trim($0), '([01]?\\d|2[0-3]):[0-5]\\d(:[0-5]\\d(\\.\\d{1,9})?)?') THEN CAST(TRY_CAST(trim($0) AS TIME_NS) AS VARCHAR) END",
                        "a time of day, such as 09:30 or 21:30:05");
            case YEAR_MONTH -> new Rule("CASE WHEN day($0) = 1 THEN $0 END", "the first day of a month");
            case ENUM ->
                new Rule("CASE WHEN trim($0) IN $1 THEN trim($0) END", "one of " + Text.quoteAll(form.names()));
            case INT -> new Rule("CAST(TRY_CAST($0 AS INTEGER) AS BIGINT)", "an int");
            case SHORT -> new Rule("CAST(TRY_CAST($0 AS SMALLINT) AS BIGINT)", "a short");
        };
    }

    /** The same rows, or else a copy at {@code target} with other spellings. It refuses a value that has no such form. */
    public static Written apply(DuckDb engine, Written rows, Map<String, Form> forms, String shown, Path target) {
        String table = DuckDb.parquet(rows.files());
        List<String> respelt = new ArrayList<>();
        forms.forEach((name, form) -> {
            String column = QUOTING.name(Layout.columnName(name));
            String value = Sql.fill(rule(form).value(), column, "[" + Sql.list(form.names(), QUOTING::text) + "]");
            String query = Sql.fill(
                    "SELECT file_row_number + 1, $0 FROM $1 WHERE $0 IS NOT NULL AND $2 IS NULL LIMIT 1",
                    column,
                    table,
                    value);
            for (var bad : engine.query(query)) {
                throw new BadValue(
                                requireNonNull(bad.get(1)),
                                "in row " + bad.get(0) + " of the data is not "
                                        + rule(form).wanted())
                        .in(name)
                        .as(Code.BAD_VALUE)
                        .withHelp("Correct the value, or declare the column as a String, a LocalDate or a long.")
                        .at(new Location(shown, 0))
                        .error();
            }
            if (engine.count(table + " WHERE " + column + " <> " + value) > 0) {
                respelt.add(value + " AS " + column);
            }
        });
        return respelt.isEmpty()
                ? rows
                : new Written(
                        List.of(target),
                        engine.copy("SELECT * REPLACE (" + Sql.list(respelt) + ") FROM " + table, target));
    }
}
