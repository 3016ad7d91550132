package dev.edk.format;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.duckdb.Cursor;
import dev.edk.duckdb.DuckDb;
import dev.edk.sql.Idiom;
import dev.edk.sql.Quoting;
import dev.edk.sql.Sql;
import dev.edk.sql.TextSql;
import dev.edk.type.Field;
import dev.edk.type.Headers;
import dev.edk.type.JsonValueReader;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Reads a Parquet file: by the engine where its types are the declared ones, and else value by value. A message's line is the row, from 1. */
record ParquetReading(Reading reading) {
    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");
    private static final Set<String> SMALL_INTEGERS = Set.of("TINYINT", "SMALLINT", "INTEGER", "UTINYINT", "USMALLINT");

    /** Older writers store text as bare bytes. */
    static String table(Path file) {
        return "read_parquet(" + Quoting.STANDARD.path(file) + ", hive_partitioning = false, binary_as_string = true)";
    }

    /** The names and the engine's types of a table function's columns. */
    static Map<String, String> columns(DuckDb engine, String table, String shown) {
        Map<String, String> columns = new LinkedHashMap<>();
        try {
            engine.query("SELECT column_name, column_type FROM (DESCRIBE SELECT * FROM " + table + ")")
                    .forEach(row -> columns.put(row.get(0), row.get(1)));
        } catch (EdkException e) {
            throw damaged(e, shown);
        }
        return columns;
    }

    private static EdkException damaged(EdkException e, String shown) {
        return e.code() != Code.ENGINE_FAILURE && e.code() != Code.IO_FAILURE
                ? e
                : Code.BAD_FILE
                        .because("This is not a whole Parquet file: "
                                + e.diagnostics()
                                        .get(0)
                                        .message()
                                        .lines()
                                        .findFirst()
                                        .orElse(""))
                        .at(new Location(shown, 0))
                        .error();
    }

    /** Whether every value of the engine's type is exactly one of a scalar type. */
    static boolean fits(String actual, Type type) {
        Matcher decimal = DECIMAL.matcher(actual);
        return switch (type.kind()) {
            case BOOLEAN -> actual.equals("BOOLEAN");
            case INTEGER -> actual.equals("BIGINT") || actual.equals("UINTEGER") || SMALL_INTEGERS.contains(actual);
            case FLOAT -> actual.equals("DOUBLE") || actual.equals("FLOAT") || SMALL_INTEGERS.contains(actual);
            case DECIMAL ->
                decimal.matches()
                        && Integer.parseInt(decimal.group(2)) <= type.scale()
                        && Integer.parseInt(decimal.group(1)) - Integer.parseInt(decimal.group(2))
                                <= type.wholeDigits();
            case STRING -> actual.equals("VARCHAR");
            case DATE -> actual.equals("DATE");
            case DATE_TIME -> actual.equals("TIMESTAMP WITH TIME ZONE") || actual.equals("TIMESTAMP");
            case ARRAY, SET, DICT, STRUCT, VARIANT -> false;
        };
    }

    /** The scalar type that holds an engine's type exactly, if there is one. */
    static Optional<Type> scalar(String actual) {
        Matcher decimal = DECIMAL.matcher(actual);
        return decimal.matches()
                ? Optional.of(Type.decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2))))
                : Stream.of(Type.BOOLEAN, Type.INTEGER, Type.FLOAT, Type.STRING, Type.DATE, Type.DATE_TIME)
                        .filter(type -> fits(actual, type))
                        .findFirst();
    }

    /** Each row's columns as a JSON object, under other names. */
    static JsonReading.Source asJson(DuckDb engine, String table, List<String> columns, List<String> names) {
        Sql sql = new Sql(engine.dialect());
        List<String> json = columns.stream()
                .map(name -> "coalesce(" + sql.of(Idiom.JSON_STRING, sql.name(name)) + ", 'null')")
                .toList();
        return rows -> {
            try (Cursor cursor = engine.open("SELECT " + new TextSql(sql).members(names, json) + " FROM " + table)) {
                for (long row = 1; cursor.next(); row++) {
                    rows.row(row, cursor.text(0));
                }
            }
        };
    }

    Loaded load() throws IOException {
        Sql sql = new Sql(reading.engine().dialect());
        String from = table(reading.file());
        Map<String, String> columns = columns(reading.engine(), from, reading.shown());
        List<String> names = List.copyOf(columns.keySet());
        List<String> chosen;
        try {
            chosen = Arrays.stream(Headers.locate(reading.headers(), names))
                    .mapToObj(names::get)
                    .toList();
        } catch (EdkException e) {
            throw e.at(new Location(reading.shown(), 0));
        }
        List<Field> fields = reading.row().fields();
        boolean direct = reading.options().zone().isEmpty()
                && reading.options().nullMarkers().isEmpty()
                && IntStream.range(0, fields.size())
                        .allMatch(i -> fits(
                                requireNonNull(columns.get(chosen.get(i))),
                                fields.get(i).type()));
        Optional<Loaded> quick = direct
                ? reading.byEngine(
                        IntStream.range(0, fields.size())
                                .mapToObj(i -> checked(
                                        sql,
                                        sql.name(chosen.get(i)),
                                        fields.get(i).type()))
                                .toList(),
                        from)
                : Optional.empty();
        if (quick.isPresent()) {
            return quick.get();
        }
        Spellings spellings = new Spellings(reading.options(), Optional.of(','));
        JsonValueReader.Scalars scalars = reading.options().dateFormat().isPresent()
                ? spellings
                : (type, text) ->
                        Spellings.standard(type, text, reading.options().zoneId());
        return JsonReading.convert(reading, scalars, List.of(), rows -> {
            try {
                asJson(reading.engine(), from, chosen, reading.headers()).read(rows);
            } catch (EdkException e) {
                throw damaged(e, reading.shown());
            }
        });
    }

    private static String checked(Sql sql, String column, Type type) {
        String unusual = type.nullable() ? "false" : column + " IS NULL";
        if (type.kind() == Kind.DATE || type.kind() == Kind.DATE_TIME) {
            unusual += Sql.fill(" OR $0 < DATE '0001-01-01' OR $0 >= DATE '10000-01-01'", column);
        }
        return Sql.when(unusual, sql.of(Idiom.FAIL, "'unusual'"), sql.cast(column, type));
    }
}
