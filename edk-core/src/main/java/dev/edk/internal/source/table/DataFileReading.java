package dev.edk.internal.source.table;

import dev.edk.diagnostic.Code;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.parquet.ParquetReading;
import dev.edk.internal.format.parquet.ParquetSchema;
import dev.edk.internal.format.parquet.Partitions;
import dev.edk.internal.source.ParquetInPlace;
import dev.edk.internal.table.SchemaColumn;
import dev.edk.internal.table.TableFile;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Sha256;
import dev.edk.type.Field;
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

    private final ParquetSchema renamed;

    private final ParquetInPlace columns;

    /** By declared name, the text of the columns that the file does not hold, unless they are null. */
    private final Map<String, String> constants = new TreeMap<>();

    DataFileReading(DeclaredTable table, TableFile file, ParquetSchema stored) {
        this.table = table;
        this.file = file;

        ColumnMapping.requireIdentifiable(table.snapshot().columns(), stored.columns());
        renamed = new ParquetSchema(ColumnMapping.renamed(stored.columns(), table.columns()), stored.julian());
        Map<Field, String> held = new LinkedHashMap<>();
        for (int i = 0; i < table.columns().size(); i++) {
            Field field = table.source().row().fields().get(i);
            SchemaColumn column = table.columns().get(i);
            if (renamed.names().contains(column.name())) {
                held.put(field, column.name());
            } else {
                addConstant(field, column);
            }
        }
        columns = ParquetInPlace.of(stored, renamed, held, table.options());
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

    ParquetInPlace columns() {
        return columns;
    }

    /** Whether its types and names let every engine read it. It may still hold a value that is not of its type. */
    boolean inPlace() {
        return columns.obstacle().isEmpty()
                && !ParquetInPlace.hasColon(file.object().address().name());
    }

    TableFiles.Form form() {
        // The text of the schema is hashed, so renaming a component of ParquetColumn changes every stored hash.
        return new TableFiles.Form(Sha256.of(columns.stored().toString()), columns.held());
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
        String shown = table.shown(file.origin());
        Reading reading = new Reading(
                engine, data, shown, Optional.of(file.origin()), table.source().row(), table.options(), folder);
        return reading.withoutOptions(
                        () -> new ParquetReading(reading, Partitions.ofValues(absent))
                                .load(renamed, DeletedRows.without(deleted, columns.stored(), data)),
                        help ->
                                "Declare the column as `edk codegen` does for this table, and convert it in a pipeline.")
                .rows();
    }
}
