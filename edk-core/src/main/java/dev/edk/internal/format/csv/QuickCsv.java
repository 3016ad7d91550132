package dev.edk.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.internal.format.Loaded;
import dev.edk.internal.format.Reading;
import dev.edk.internal.format.grid.Grid;
import dev.edk.internal.format.grid.GridReading;
import dev.edk.internal.format.grid.Heading;
import dev.edk.internal.format.spelling.NullMarkers;
import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.format.totals.SumSearch;
import dev.edk.internal.format.totals.Totals;
import dev.edk.internal.graph.ReadOptions;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;

/** Reads a clean CSV file on the engine's own reader. It accepts only what {@link GridReading} would read to the same values. */
public record QuickCsv(Reading reading, Heading heading) {
    private static final int SAMPLE_ROWS = 200;

    public Optional<Loaded> load() throws IOException {
        if (!clean()) {
            return Optional.empty();
        }
        Sql sql = new Sql(reading.engine().dialect());
        List<Field> fields = reading.row().fields();
        NullMarkers markers = new NullMarkers(reading.options(), () -> '.');
        List<String> values = new ArrayList<>();
        List<String> casts = new ArrayList<>(List.of("*"));
        Map<Integer, Kind> plain = new HashMap<>();
        List<String> blank = new ArrayList<>();
        List<String> repeated = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            Type type = fields.get(i).type();
            String cell = "t" + heading.positions().get(i);
            String value;
            if (type.kind() == Kind.INTEGER || type.kind() == Kind.FLOAT) {
                Term number = new Term("n" + i, type);
                casts.add(sql.tryCast(cell, type) + " AS " + number);
                if (markers.texts().isEmpty()) {
                    plain.put(heading.positions().get(i), type.kind());
                    value = plainNumber(sql, number);
                } else {
                    value = checkedNumber(sql, number, cell);
                }
            } else if (type.kind() == Kind.DATE_TIME
                    && !reading.options().zoneId().normalized().equals(ZoneOffset.UTC)) {
                // The engine takes a time without an offset for UTC.
                value = Sql.when(
                        "regexp_matches(" + cell + ", '(Z|[+-][0-9]{2}:[0-9]{2})$')",
                        parsed(sql, type, cell),
                        unusual(sql));
            } else {
                value = type.kind() == Kind.STRING ? cell : parsed(sql, type, cell);
            }
            values.add(unlessAbsent(sql, markers, type, cell, value));
            blank.add(Sql.fill("coalesce(regexp_full_match($0, '[\\pZ\\pC]*'), true)", cell));
            // A pasted file may bring its byte-order mark.
            String header = heading.found().get(heading.positions().get(i));
            repeated.add(Sql.fill("$0 IN ($1, $2)", cell, sql.text(header), sql.text("\uFEFF" + header)));
        }
        // A value that cannot be null or text fails by itself on a blank row or a second header.
        if (fields.stream()
                .allMatch(field -> field.type().nullable() || field.type().kind() == Kind.STRING)) {
            values.set(
                    0,
                    Sql.when(
                            Sql.chain("AND", blank) + " OR " + Sql.chain("AND", repeated),
                            unusual(sql),
                            values.get(0)));
        }
        char separator = heading.grid().separator().orElseThrow();

        CompletableFuture<Long> separators = CompletableFuture.supplyAsync(
                () -> new CsvShape(separator, heading.found().size(), plain, search()).separators(reading.text()),
                work -> new Thread(work, "edk-csv").start());
        Optional<Loaded> loaded = reading.byEngine(
                values,
                Sql.fill(
                        "(SELECT $4 FROM read_csv($0, auto_detect = false, header = true, delim = $1, quote = '\"', escape = '\"', comment = '', strict_mode = true,"
                                + " hive_partitioning = false, compression = $2, columns = {$3}))",
                        Quoting.STANDARD.path(reading.file()),
                        sql.text(Character.toString(separator)),
                        reading.text().zipped() ? "'gzip'" : "'none'",
                        Sql.list(IntStream.range(0, heading.found().size())
                                .mapToObj(i -> "'t" + i + "': 'VARCHAR'")
                                .toList()),
                        Sql.list(casts)));
        return loaded.filter(each ->
                separators.join() == each.rows().rows() * (heading.found().size() - 1)
                        && (search() == Totals.Search.OFF
                                || !new SumSearch(
                                                reading.engine(),
                                                reading.target(),
                                                reading.fields(reading.row()),
                                                each.rows().rows())
                                        .finds()));
    }

    private Totals.Search search() {
        return Totals.search(reading.options(), reading.row());
    }

    private static String unusual(Sql sql) {
        return sql.of(Idiom.FAIL, "'unusual'");
    }

    private static String parsed(Sql sql, Type type, String cell) {
        return "coalesce(" + new TextSql(sql).quickParse(type, cell) + ", " + unusual(sql) + ")";
    }

    /** Numbers are most of the work. Where {@link CsvShape} checks their characters, the engine's own cast is exact. */
    private static String plainNumber(Sql sql, Term cast) {
        return Sql.when(
                cast.type().kind() == Kind.INTEGER ? cast + " IS NOT NULL" : "isfinite(" + cast + ")",
                cast,
                unusual(sql));
    }

    /** Among markers it cannot, so the cast is checked here, by something cheaper than a pattern. */
    private static String checkedNumber(Sql sql, Term cast, String cell) {
        String exact = cast.type().kind() == Kind.INTEGER
                ? "CAST($0 AS VARCHAR) = $1"
                : "isfinite($0) AND NOT contains($1, '_') AND NOT contains($1, '+-')";
        return Sql.when(Sql.fill(exact, cast, cell), cast, parsed(sql, cast.type(), cell));
    }

    /** A cell's value, or what an empty cell or a marker amounts to. */
    private static String unlessAbsent(Sql sql, NullMarkers markers, Type type, String cell, String value) {
        if (type.kind() == Kind.STRING && !type.nullable()) {
            return "coalesce(" + cell + ", '')";
        }
        String unusual = unusual(sql);
        String absent = type.nullable() ? "NULL" : unusual;
        if (markers.texts().isEmpty()) {
            return type.nullable() ? Sql.when(cell + " IS NULL", absent, value) : value;
        }
        List<String> texts = markers.texts().stream().map(sql::text).toList();
        // Java and the engine differ on what a space is.
        String padded = Sql.chain(
                        "OR",
                        texts.stream()
                                .map(text -> "contains(" + cell + ", " + text + ")")
                                .toList()) + " AND regexp_matches(" + cell + ", '^[\\pZ\\pC]|[\\pZ\\pC]$')";
        List<String> numbers = markers.numbers(type).stream()
                .map(number -> sql.literal(type, number))
                .toList();
        return Sql.fill(
                "CASE WHEN $0 IS NULL OR $0 IN ($1) THEN $2 WHEN $3 THEN $4 ELSE $5 END",
                cell,
                Sql.list(texts),
                absent,
                padded,
                unusual,
                numbers.isEmpty() ? value : Sql.when(value + " IN (" + Sql.list(numbers) + ")", absent, value));
    }

    private boolean clean() throws IOException {
        ReadOptions options = reading.options();

        if (heading.line() != 1
                || heading.grid().separator().orElseThrow() > 127
                || heading.padded()
                || heading.found().stream().anyMatch(name -> name.contains("\n") || name.contains("\r"))
                || options.dateFormat().isPresent()
                || options.decimalMark().orElse('.') != '.'
                || options.skipBelow().orElse(0) > 0
                || reading.row().holds(type -> type.kind().nested())) {
            return false;
        }
        try (var bytes = reading.text().bytes()) {
            if (!reading.text().charset(bytes).equals(UTF_8)) {
                return false;
            }
        }
        List<Grid.Line> head = new ArrayList<>();
        heading.rows(line -> head.add(line) && head.size() < SAMPLE_ROWS);
        return !head.isEmpty() && pointIsDecimal(head);
    }

    /** Between semicolons, 1.234 may be a thousand and more, unless another value shows that it is not. */
    private boolean pointIsDecimal(List<Grid.Line> head) {
        if (reading.options().decimalMark().isPresent()
                || heading.grid().separator().equals(Optional.of(','))
                || !reading.row().holds(type -> type.kind() == Kind.FLOAT || type.kind() == Kind.DECIMAL)) {
            return true;
        }
        Spellings spellings = new Spellings(reading.options(), heading.grid().separator());
        head.forEach(line -> IntStream.range(0, heading.positions().size())
                .forEach(i -> spellings.observe(
                        reading.row().fields().get(i).type(),
                        line.cell(heading.positions().get(i)).text(),
                        0,
                        heading.name(i))));
        return spellings.decimalComma().equals(Optional.of(false));
    }
}
