package dev.edk.internal.duckdb;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Runs a user's query. {@link ParsedQuery} has refused all that reads anything but a table. Beyond that, the query is
 * first bound to empty tables on the {@code confined} engine, which can open no file, and so is known to name none.
 */
public final class ConfinedQuery {
    private static final Quoting QUOTING = Quoting.STANDARD;

    private final DuckDb engine;
    private final DuckDb confined;
    private final ParsedQuery query;
    private final ColumnSpelling spelling;
    private final Map<String, Input> inputs = new LinkedHashMap<>();

    /** The query of a stream's flat columns, which is {@code ordered} if the stream has an order of its own. */
    public record Input(String select, List<Field> columns, boolean ordered) {}

    /** A column of the result, with the name of its type on the engine. */
    record Column(String name, String type) {}

    /** A file of rows in the query's order. */
    public record Stored(Path file, Layout layout, long rows) {}

    /** Defines the query's tables. {@code resolve} gives the stream of a table's name, and only those are opened. */
    public ConfinedQuery(
            DuckDb engine,
            DuckDb confined,
            ParsedQuery query,
            UnaryOperator<String> resolve,
            Function<String, Input> open) {
        this.engine = engine;
        this.confined = confined;
        this.query = query;
        if (query.tables().stream().anyMatch(table -> table.size() > 1)) {
            Stream.of(engine, confined).distinct().forEach(DuckDb::useOwnCatalog);
        }
        Map<List<String>, String> tables = tables(resolve);
        tables.values().forEach(stream -> inputs.computeIfAbsent(stream, open));
        spelling = new ColumnSpelling(
                query.columnNames(),
                inputs.values().stream()
                        .flatMap(input -> input.columns().stream())
                        .map(Field::name)
                        .toList());
        tables.forEach((table, stream) -> {
            Input input = requireNonNull(inputs.get(stream));
            List<String> names =
                    spelling.of(input.columns().stream().map(Field::name).toList());
            define(confined, table, names, new Sql(confined.dialect()).noRows(input.columns()));
            if (!engine.equals(confined)) {
                define(engine, table, names, input.select());
            }
        });
    }

    private Map<List<String>, String> tables(UnaryOperator<String> resolve) {
        Map<List<String>, String> tables = new LinkedHashMap<>();
        for (List<String> table : query.tables()) {
            String stream = resolve.apply(String.join(".", table));
            String other = tables.put(table.stream().map(ParsedQuery::folded).toList(), stream);
            if (other != null && !other.equals(stream)) {
                throw Code.INVALID_QUERY.error(
                        "SQL ignores case, and so takes " + Text.quoteAll(List.of(other, stream)) + " for one table.",
                        "Write one of them with its full name, and the other with its bare name.");
            }
            if (table.size() > 2) {
                throw Code.INVALID_QUERY.error("The name " + stream + " has several dots.", "Put it in double quotes.");
            }
        }
        return tables;
    }

    /** The table's name has one part or two. */
    private static void define(DuckDb on, List<String> table, List<String> columns, String select) {
        if (table.size() > 1) {
            on.execute("CREATE SCHEMA IF NOT EXISTS " + QUOTING.name(table.get(0)));
        }
        on.execute("CREATE OR REPLACE " + (table.size() > 1 ? "" : "TEMP ") + "VIEW "
                + table.stream().map(QUOTING::name).collect(Collectors.joining(".")) + " ("
                + Sql.list(columns, QUOTING::name) + ") AS " + select);
    }

    /** Those that it reads. */
    public List<String> streams() {
        return List.copyOf(inputs.keySet());
    }

    boolean readsOrderedStream() {
        return inputs.values().stream().anyMatch(Input::ordered);
    }

    /** What follows FROM to read a query's rows. */
    static String rowsOf(String sql) {
        return "query(" + QUOTING.text(sql) + ")";
    }

    /** Binds it, and reads no data. */
    List<Column> columns() {
        try {
            return confined
                    .query("SELECT column_name, column_type FROM (DESCRIBE SELECT * FROM " + rowsOf(query.sql()) + ")")
                    .stream()
                    .map(column -> new Column(requireNonNull(column.get(0)), requireNonNull(column.get(1))))
                    .toList();
        } catch (QueryFailure e) {
            long position = ParsedQuery.json(confined, "json_serialize_plan", query.sql())
                    .path("position")
                    .asLong(-1);
            EdkException mistake = reworded(e, Code.INVALID_QUERY, ParsedQuery.excerpt(query.sql(), position));
            throw spelling.mixed()
                    .map(help -> mistake.map(problem -> problem.withHelp(help)))
                    .orElse(mistake);
        }
    }

    public Stored run(OptionalLong limit, Path file) {
        List<Column> columns = columns();
        List<ResultType> types =
                columns.stream().map(column -> ResultType.of(column.type())).toList();
        String rows = rowsOf(query.sql()) + (limit.isPresent() ? " LIMIT " + limit.getAsLong() : "");
        return write(
                rows,
                types,
                ResultType.fields(columns.stream().map(Column::name).toList(), types),
                file,
                Code.INVALID_QUERY);
    }

    /** Writes what follows a FROM, as these fields. {@code onFailure} is the code for a value that the query fails on. */
    Stored write(String rows, List<ResultType> types, List<Field> fields, Path file, Code onFailure) {
        List<String> aliases =
                IntStream.range(0, fields.size()).mapToObj(i -> "c" + i).toList();
        List<String> values =
                Lists.zip(types, aliases, (type, alias) -> type.conversion().apply("result." + alias));
        List<String> items = Lists.zip(
                values, fields, (value, field) -> value + " AS " + QUOTING.name(Layout.columnName(field.name())));
        String select =
                Sql.fill("SELECT $0 FROM (SELECT * FROM $1) AS result($2)", Sql.list(items), rows, Sql.list(aliases));
        try {
            return new Stored(file, Layout.numbered(Type.struct(fields)), engine.copy(select, file, ""));
        } catch (QueryFailure e) {
            throw reworded(e, onFailure, "");
        }
    }

    /** Leaves out the engine's advice to change a setting or load an extension, which cannot be followed. */
    private static EdkException reworded(QueryFailure failure, Code code, String excerpt) {
        return failure.code() != Code.ENGINE_FAILURE
                ? failure
                : failure.map(engines -> {
                    String message = engines.message()
                            .replaceFirst("^[A-Za-z ]+ Error: ", "")
                            .replaceFirst("(?s)(,? or SET \\w+ ?=|\\s*Please try installing).*", "");
                    Diagnostic problem = code.because(message + excerpt);
                    return message.startsWith(ResultType.UNFIT)
                            ? problem.withHelp("Cast that column to VARCHAR.")
                            : problem;
                });
    }
}
