package dev.edk.internal.format.table.scan;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Text;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.Reading;
import dev.edk.internal.format.folder.Partitions;
import dev.edk.internal.format.parquet.ParquetColumn;
import dev.edk.internal.format.parquet.ParquetReading;
import dev.edk.internal.format.parquet.ParquetSchema;
import dev.edk.internal.format.parquet.ParquetValue;
import dev.edk.internal.format.table.SchemaColumn;
import dev.edk.internal.format.table.TableFile;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.value.Sha256;
import dev.edk.type.Field;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** One data file under a source's declared columns: whether engines can read it where it lies, and its copy if they cannot. */
final class DataFileReading {
    private final DeclaredTable table;
    private final TableFile file;
    private final ParquetSchema stored;
    private final ParquetSchema renamed;

    /** By declared name, the columns that the file holds, and the text of the others that are not null. */
    private final Map<String, ParquetValue> values = new LinkedHashMap<>();

    private final Map<String, Field> held = new TreeMap<>();
    private final Map<String, String> constants = new TreeMap<>();
    private boolean converts;

    DataFileReading(DeclaredTable table, TableFile file, ParquetSchema stored) {
        this.table = table;
        this.file = file;
        this.stored = stored;
        ColumnMapping.requireIdentifiable(table.snapshot().columns(), stored.columns());
        renamed = new ParquetSchema(ColumnMapping.renamed(stored.columns(), table.columns()), stored.julian());
        for (int i = 0; i < table.columns().size(); i++) {
            Field field = table.source().row().fields().get(i);
            SchemaColumn column = table.columns().get(i);
            int place = renamed.names().indexOf(column.name());
            if (place < 0) {
                addConstant(field, column);
            } else {
                addValue(field, column, stored.columns().get(place));
            }
        }
    }

    private void addValue(Field field, SchemaColumn column, ParquetColumn own) {
        ParquetValue value =
                ParquetValue.of(renamed, column.name(), field, table.source().headers());
        values.put(field.name(), value);
        if (value.inPlace()
                && value.column().parts().equals(own.parts())
                && !(table.source().zone().isPresent() && value.needsZone())) {
            held.put(field.name(), new Field(own.name(), own.plainType()));
        } else if (!own.untyped()) {
            converts = true;
        }
    }

    private void addConstant(Field field, SchemaColumn column) {
        Optional<String> text = table.constant(file, column);
        if (text.isEmpty() && !field.type().nullable()) {
            throw Code.BAD_VALUE
                    .because("Column " + Text.quote(column.name()) + " is null in every row of this file, "
                            + (file.partition().containsKey(column.name())
                                    ? "which lies in the partition of nulls."
                                    : "which was written before the table had that column."))
                    .withHelp("Declare it @Nullable.")
                    .withDetail("column", field.name())
                    .error();
        }
        text.ifPresent(value -> {
            Partitions.ofValues(Map.of(column.name(), text))
                    .value(column.name(), field.type(), table.options().zoneId());
            constants.put(field.name(), value);
        });
    }

    TableFile file() {
        return file;
    }

    ParquetSchema schema() {
        return stored;
    }

    /** Whether its types and names let every engine read it. Its values may still be {@link #unusual}. */
    boolean inPlace() {
        return !converts
                && stored.ambiguousName().isEmpty()
                && !file.object().address().name().contains(":");
    }

    /** The condition on a row of parquet_metadata under which the statistics do not rule out an unusual value. */
    String unproved() {
        return Sql.chain(
                "OR", values.values().stream().map(ParquetValue::unproved).toList());
    }

    /** The condition on a row under which it is not of the declared types. */
    String unusual() {
        return Sql.chain(
                "OR",
                values.values().stream()
                        .flatMap(value -> value.unusual().stream())
                        .toList());
    }

    TableFiles.Form form() {
        return new TableFiles.Form(Sha256.of(stored.toString()), held);
    }

    Map<String, String> constants() {
        return constants;
    }

    /** Reads the rows that are not deleted as {@code files} would, into a scratch folder. */
    Written copy(DuckDb engine, Path data, Optional<Written> deleted, Path folder) {
        Map<String, Optional<String>> absent = new HashMap<>();
        table.columns().stream()
                .filter(column -> !renamed.names().contains(column.name()))
                .forEach(column -> absent.put(column.name(), table.constant(file, column)));
        Reading reading = new Reading(
                engine,
                data,
                table.shown(file.origin()),
                Optional.of(file.origin()),
                table.source().row(),
                table.options(),
                folder);
        try {
            Files.createDirectories(folder);
            return new ParquetReading(reading, Partitions.ofValues(absent))
                    .load(renamed, DeletedRows.without(deleted, stored, data))
                    .rows();
        } catch (IOException e) {
            throw EdkException.io("write to " + folder, e);
        } catch (EdkException e) {
            throw e.map(problem -> Reading.namesOption(problem)
                    ? problem.withHelp(
                            "Declare the column as `edk codegen` does for this table, and convert it in a pipeline.")
                    : problem);
        }
    }
}
