package dev.edk.internal.duckdb;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user's query. {@link ParsedQuery} has refused all that reads anything but a table. Beyond that, the query is first bound to empty
 * tables on the {@code confined} engine, which can open no file, and so is known to name none.
 */
public record ConfinedQuery(DuckDb engine, DuckDb confined, ParsedQuery query) {
    private static final Quoting QUOTING = Quoting.STANDARD;

    /** A file of rows in the query's order. */
    public record Stored(Path file, Layout layout, long rows) {}

    public ConfinedQuery {
        if (query.tables().stream().anyMatch(table -> table.size() > 1)) {
            List.of(engine, confined).forEach(DuckDb::useOwnCatalog);
        }
    }

    /** Defines one of the query's tables, whose name has one part or two. */
    public void define(List<String> table, String select, List<Field> columns) {
        define(engine, table, select);
        define(confined, table, new Sql(confined.dialect()).noRows(columns));
    }

    private static void define(DuckDb on, List<String> table, String select) {
        if (table.size() > 1) {
            on.execute("CREATE SCHEMA IF NOT EXISTS " + QUOTING.name(table.get(0)));
        }
        on.execute("CREATE OR REPLACE " + (table.size() > 1 ? "" : "TEMP ") + "VIEW "
                + table.stream().map(QUOTING::name).collect(Collectors.joining(".")) + " AS " + select);
    }

    public Stored run(OptionalLong limit, Path file) {
        String rows = "query(" + QUOTING.text(query.sql()) + ")";
        try {
            List<List<@Nullable String>> columns =
                    confined.query("SELECT column_name, column_type FROM (DESCRIBE SELECT * FROM " + rows + ")");
            List<ResultType> types = columns.stream()
                    .map(column -> ResultType.of(requireNonNull(column.get(1))))
                    .toList();
            List<Field> fields = ResultType.fields(
                    columns.stream()
                            .map(column -> requireNonNull(column.get(0)))
                            .toList(),
                    types);
            List<String> aliases =
                    IntStream.range(0, fields.size()).mapToObj(i -> "c" + i).toList();
            List<String> values =
                    Lists.zip(types, aliases, (type, alias) -> type.conversion().apply("result." + alias));
            List<String> items = Lists.zip(
                    values, fields, (value, field) -> value + " AS " + QUOTING.name(Layout.columnName(field.name())));
            String select = Sql.fill(
                    "SELECT $0 FROM (SELECT * FROM $1$2) AS result($3)",
                    Sql.list(items),
                    rows,
                    limit.isPresent() ? " LIMIT " + limit.getAsLong() : "",
                    Sql.list(aliases));
            return new Stored(
                    file,
                    Layout.positioned(StreamType.collection(Type.INTEGER, Optional.empty(), Type.struct(fields))),
                    engine.copy(select, file, ""));
        } catch (QueryFailure e) {
            throw e.code() == Code.ENGINE_FAILURE ? e.map(problem -> invalidQuery(problem.message())) : e;
        }
    }

    /** Leaves out the engine's advice to change a setting or load an extension, which cannot be followed. */
    private static Diagnostic invalidQuery(String words) {
        String message = words.replaceFirst("^[A-Za-z ]+ Error: ", "")
                .replaceFirst("(?s)(,? or SET \\w+ ?=|\\s*Please try installing).*", "");
        Diagnostic problem = Code.INVALID_QUERY.because(message);
        return message.startsWith(ResultType.UNFIT) ? problem.withHelp("Cast that column to VARCHAR.") : problem;
    }
}
