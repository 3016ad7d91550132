package dev.edk.internal.source;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.EdkException;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Table;
import dev.edk.internal.format.parquet.ParquetColumn;
import dev.edk.internal.format.parquet.ParquetSchema;
import dev.edk.internal.format.parquet.ParquetValue;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The declared columns of Parquet files that share a schema: whether engines can read them where they lie, and how. Folders and tables
 * both go by it. {@code held} has the files' own name and type for each declared column that they hold, and {@code obstacle} completes
 * a sentence about why they must be copied instead.
 */
public record ParquetInPlace(
        ParquetSchema stored, List<ParquetValue> values, Map<String, Field> held, Optional<String> obstacle) {
    /** {@code renamed} is the schema under the names that its columns have now, and {@code columns} has each declared field's name in it. */
    public static ParquetInPlace of(
            ParquetSchema stored, ParquetSchema renamed, Map<Field, String> columns, ReadOptions options) {
        List<ParquetValue> values = new ArrayList<>();
        Map<String, Field> held = new TreeMap<>();
        List<String> zoned = new ArrayList<>();
        List<String> converted = new ArrayList<>();
        columns.forEach((field, name) -> {
            ParquetValue value = ParquetValue.of(renamed, name, field, options.headers());
            ParquetColumn own = stored.columns().get(renamed.names().indexOf(name));
            values.add(value);
            zoneObstacle(name, options).filter(any -> value.needsZone()).ifPresent(zoned::add);
            if (value.inPlace() && value.column().parts().equals(own.parts())) {
                held.put(field.name(), new Field(own.name(), own.plainType()));
            } else if (!own.untyped()) {
                converted.add("has a column " + Text.quote(name) + " that must be converted to " + field.type());
            }
        });
        Optional<String> obstacle = stored.ambiguousName()
                .map(name -> "has a column " + Text.quote(name) + ", which an engine would take for another")
                .or(() -> Stream.concat(zoned.stream(), converted.stream()).findFirst());
        return new ParquetInPlace(stored, values, held, obstacle);
    }

    /** For a column of times without an offset, which engines read as UTC. */
    public static Optional<String> zoneObstacle(String column, ReadOptions options) {
        return options.templateZone()
                .map(zone -> "has a column " + Text.quote(column) + " of times to be read in " + zone);
    }

    /** Hadoop takes a colon in a file's name for the end of a scheme. */
    public static boolean hasColon(String path) {
        return path.indexOf(':', path.lastIndexOf('/') + 1) >= 0;
    }

    /** The number of rows in each of some files, by its absolute path. Only their footers need be there. */
    public static Map<Path, Long> rowCounts(DuckDb engine, List<Path> footers) {
        return engine
                .query("SELECT file_name, num_rows::VARCHAR FROM parquet_file_metadata(" + ParquetSchema.paths(footers)
                        + ")")
                .stream()
                .collect(Collectors.toMap(
                        row -> Path.of(requireNonNull(row.get(0))),
                        row -> Long.valueOf(requireNonNull(row.get(1))),
                        (one, same) -> one));
    }

    /** The files whose statistics do not rule out a value that is not of its type, in order, each with the condition that finds such a row. */
    public Map<Path, String> filesToCheck(DuckDb engine, List<Path> footers) {
        Map<Path, String> doubts = new LinkedHashMap<>();
        if (values.isEmpty()) {
            return doubts;
        }
        for (var row : engine.query(Sql.fill(
                "SELECT file_name, $0 FROM parquet_metadata($1) GROUP BY file_name ORDER BY file_name",
                Sql.list(values.stream()
                        .map(value -> "bool_or(" + value.statisticsInconclusive() + ")::VARCHAR")
                        .toList()),
                ParquetSchema.paths(footers)))) {
            List<String> conditions = IntStream.range(0, values.size())
                    .filter(i -> "true".equals(row.get(i + 1)))
                    .boxed()
                    .flatMap(i -> values.get(i).unusual().stream())
                    .toList();
            if (!conditions.isEmpty()) {
                doubts.put(Path.of(requireNonNull(row.get(0))), Sql.chain("OR", conditions));
            }
        }
        return doubts;
    }

    /** Whether any of a file's rows meets a condition from {@link #filesToCheck}. */
    public static boolean anyRowMatches(DuckDb engine, String rows, String condition, String shown) {
        try {
            return !engine.query("SELECT '' FROM " + rows + " WHERE " + condition + " LIMIT 1")
                    .isEmpty();
        } catch (EdkException e) {
            throw ParquetSchema.damaged(e, shown);
        }
    }

    /**
     * Scans files that hold the same columns, and gives the query of their rows in the layout of a folder source, with the files as "d".
     * {@code origin} is the SQL of a row's file, and {@code constant} that of each declared column that the files do not hold.
     */
    public static String select(
            Engine engine,
            String view,
            List<Path> files,
            Type row,
            Map<String, Field> held,
            String origin,
            Function<Field, String> constant) {
        Sql sql = new Sql(engine.dialect());
        engine.scan(view, new Table(files, held.values().stream().distinct().toList(), true));
        List<String> values = new ArrayList<>(List.of("d." + Table.POSITION, origin + " AS " + Layout.FILE));
        for (Field field : row.fields()) {
            Field column = held.get(field.name());
            values.add((column == null ? constant.apply(field) : sql.cast("d." + sql.name(column.name()), field.type()))
                    + " AS " + sql.name(Layout.columnName(field.name())));
        }
        return "SELECT " + Sql.list(values) + " FROM " + view + " AS d";
    }
}
