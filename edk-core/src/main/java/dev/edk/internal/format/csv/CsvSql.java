package dev.edk.internal.format.csv;

import dev.edk.internal.format.grid.Heading;
import dev.edk.internal.format.grid.Survey;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.spelling.CellSql;
import dev.edk.internal.format.spelling.NullMarkers;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.format.text.TextFile;
import dev.edk.internal.format.totals.Totals;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The query by which the engine reads CSV files of one form. In the {@code plain} columns, {@link CsvPrescan} vouches for the characters of
 * numbers. {@code needsRowCheck} says that a blank row or a second header would pass for values.
 */
record CsvSql(
        Type row,
        ReadOptions options,
        List<String> found,
        List<Integer> positions,
        char separator,
        boolean zipped,
        Mark mark,
        boolean plain,
        boolean needsRowCheck) {
    /** What is known of the decimal mark. */
    enum Mark {
        POINT,
        COMMA,
        /** Nothing yet, but between commas a lone point is a decimal point. */
        LIKELY_POINT,
        UNKNOWN
    }

    static CsvSql of(Reading reading, Heading heading, TextFile body, Survey survey) {
        char separator = heading.grid().separator().orElseThrow();
        Mark mark = reading.options()
                .decimalMark()
                .map(declared -> declared == ',')
                .or(survey.spellings()::decimalComma)
                .map(comma -> comma ? Mark.COMMA : Mark.POINT)
                .orElse(separator == ',' ? Mark.LIKELY_POINT : Mark.UNKNOWN);
        return new CsvSql(
                reading.row(),
                reading.options(),
                heading.found(),
                heading.positions(),
                separator,
                body.gzipped(),
                mark,
                reading.options().nullMarkers().isEmpty(),
                survey.headerReadsAsRow()
                        || reading.row().fields().stream()
                                .allMatch(field ->
                                        field.type().nullable() || field.type().kind() == Kind.STRING));
    }

    /** The same query without plain columns, so that it checks each number itself and takes any spelling. */
    CsvSql forAnySpelling() {
        return new CsvSql(row, options, found, positions, separator, zipped, mark, false, needsRowCheck);
    }

    boolean checksTotals() {
        return Totals.checkedFor(options, row);
    }

    /** The kinds of the plain columns, by their places in the file. */
    Map<Integer, Kind> plainColumns() {
        return IntStream.range(0, positions.size())
                .filter(i -> plain && casts(i))
                .boxed()
                .collect(Collectors.toMap(positions::get, i -> type(i).kind()));
    }

    private Type type(int column) {
        return row.fields().get(column).type();
    }

    private String cell(int column) {
        return "t" + positions.get(column);
    }

    /** Whether the engine's own cast is tried first. */
    private boolean casts(int column) {
        return type(column).kind() == Kind.INTEGER
                || (type(column).kind() == Kind.FLOAT && (mark == Mark.POINT || mark == Mark.LIKELY_POINT));
    }

    /** The table that {@link #values} are of. */
    String from(Sql sql, List<Path> files) {
        List<String> columns = new ArrayList<>(List.of("*", "file_index"));
        IntStream.range(0, positions.size())
                .filter(this::casts)
                .forEach(i -> columns.add(sql.tryCast(cell(i), type(i)) + " AS n" + i));
        return Sql.fill(
                "(SELECT $0 FROM read_csv([$1], auto_detect = false, header = $2, delim = $3, quote = '\"', escape = '\"', comment = '', strict_mode = true,"
                        + " hive_partitioning = false, compression = $4, columns = {$5}))",
                Sql.list(columns),
                Sql.list(files.stream().map(Quoting.STANDARD::path).toList()),
                options.header(),
                sql.text(Character.toString(separator)),
                zipped ? "'gzip'" : "'none'",
                CellSql.textColumns(found.size()));
    }

    List<String> values(Sql sql) {
        CellSql cells = new CellSql(sql, options.zoneId());
        NullMarkers markers = new NullMarkers(options, () -> mark == Mark.COMMA ? ',' : '.');
        List<String> values = new ArrayList<>();
        List<String> blank = new ArrayList<>();
        List<String> repeated = new ArrayList<>();
        for (int i = 0; i < positions.size(); i++) {
            values.add(cells.stored(type(i), unlessAbsent(cells, markers, type(i), cell(i), value(cells, i))));
            blank.add(Sql.fill("coalesce(regexp_full_match($0, '[\\pZ\\pC]*'), true)", cell(i)));
            // A pasted file may bring its byte-order mark.
            String header = found.get(positions.get(i));
            repeated.add(Sql.fill("$0 IN ($1, $2)", cell(i), sql.text(header), sql.text("\uFEFF" + header)));
        }
        if (needsRowCheck) {
            values.set(
                    0,
                    Sql.when(
                            Sql.chain("AND", blank) + " OR " + Sql.chain("AND", repeated),
                            cells.unusual(),
                            values.get(0)));
        }
        int last = found.size() - 1;
        if (found.get(last).isBlank() && !positions.contains(last)) {
            // Under a header that ends in a separator, a value in the last place may have slipped there.
            values.set(0, Sql.when("t" + last + " IS NULL", values.get(0), cells.unusual()));
        }
        return values;
    }

    private String value(CellSql cells, int column) {
        Type type = type(column);
        String cell = cell(column);
        if (type.kind() == Kind.STRING) {
            return cell;
        }
        String cast = "n" + column;
        if (plain && casts(column)) {
            // Numbers are most of the work. Where their characters are checked, the engine's own cast is exact.
            return Sql.when(
                    type.kind() == Kind.INTEGER ? cast + " IS NOT NULL" : "isfinite(" + cast + ")",
                    cast,
                    cells.unusual());
        }
        List<String> readings = new ArrayList<>();
        if (casts(column)) {
            // Otherwise the cast is checked here, by something cheaper than a pattern.
            String exact = type.kind() == Kind.INTEGER
                    ? "CAST($0 AS VARCHAR) = $1"
                    : "isfinite($0) AND NOT contains($1, '_') AND NOT contains($1, '+-')";
            readings.add(Sql.when(Sql.fill(exact, cast, cell), cast));
        }
        if (type.kind().number()) {
            readings.addAll(numbers(cells, type, cell));
        } else if (type.kind() == Kind.BOOLEAN || options.dateFormat().isEmpty()) {
            readings.add(cells.standard(type, cell));
            if (type.kind() == Kind.DATE_TIME && cells.inUtc() && !options.serialDates()) {
                readings.add(dayAndClock(cells, column));
            }
        }
        readings.add(cells.inJava(column, type, cell));
        return cells.first(type, readings);
    }

    /** Only spellings that could not show another decimal mark than the one that is known. */
    private List<String> numbers(CellSql cells, Type type, String cell) {
        String grouped = "regexp_full_match($0, '-?[1-9][0-9]{0,2}([$1][0-9]{3}){1,20}([$2][0-9]+)?')";
        return switch (mark) {
            case UNKNOWN -> List.of(Sql.when("NOT contains(" + cell + ", '.')", cells.standard(type, cell)));
            case LIKELY_POINT -> List.of(cells.standard(type, cell));
            case POINT ->
                List.of(
                        cells.standard(type, cell),
                        Sql.when(
                                Sql.fill(grouped, cell, ",", "."),
                                cells.standard(type, "replace(" + cell + ", ',', '')")));
            case COMMA ->
                List.of(
                        Sql.when(
                                "NOT contains(" + cell + ", '.')",
                                cells.standard(type, "replace(" + cell + ", ',', '.')")),
                        Sql.when(
                                separator == ',' ? "false" : Sql.fill(grouped, cell, ".", ","),
                                cells.standard(type, "replace(replace(" + cell + ", '.', ''), ',', '.')")));
        };
    }

    /** Times seldom repeat, but their days do. */
    private String dayAndClock(CellSql cells, int column) {
        return Sql.when(
                "regexp_full_match(" + cell(column) + ", '[0-9./-]{8,10} ([01][0-9]|2[0-3]):[0-5][0-9](:[0-5][0-9])?')",
                Sql.fill(
                        "make_timestamptz(epoch_us($0) + epoch_us(CAST(split_part($1, ' ', 2) AS TIME)))",
                        cells.inJava(column, type(column), "split_part(" + cell(column) + ", ' ', 1)"),
                        cell(column)));
    }

    /** A cell's value, or what an empty cell or a marker amounts to. */
    private static String unlessAbsent(CellSql cells, NullMarkers markers, Type type, String cell, String value) {
        if (type.kind() == Kind.STRING && !type.nullable()) {
            return "coalesce(" + cell + ", '')";
        }
        Sql sql = cells.sql();
        String unusual = cells.unusual();
        String absent = type.nullable() ? "NULL" : unusual;
        if (markers.texts().isEmpty()) {
            return type.nullable() ? Sql.when(cell + " IS NULL", absent, value) : value;
        }
        List<String> texts = markers.texts().stream().map(sql::text).toList();
        // Java and the engine differ on what a space is, and within a marker Java takes a no-break space for one.
        String spaced = markers.texts().stream().anyMatch(text -> text.contains(" "))
                ? "replace(" + cell + ", chr(160), ' ')"
                : cell;
        String padded = Sql.chain(
                        "OR",
                        texts.stream()
                                .map(text -> "contains(" + spaced + ", " + text + ")")
                                .toList()) + " AND regexp_matches(" + cell + ", '^[\\pZ\\pC]|[\\pZ\\pC]$')";
        List<String> numbers = markers.numbers(type).stream()
                .map(number -> sql.literal(type, number))
                .toList();
        return Sql.fill(
                "CASE WHEN $0 IS NULL OR $0 IN ($1) THEN $2 WHEN $3 THEN $4 ELSE $5 END",
                spaced,
                Sql.list(texts),
                absent,
                padded,
                unusual,
                numbers.isEmpty() ? value : Sql.when(value + " IN (" + Sql.list(numbers) + ")", absent, value));
    }
}
