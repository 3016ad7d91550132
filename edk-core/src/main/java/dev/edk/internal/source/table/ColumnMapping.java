package dev.edk.internal.source.table;

import dev.edk.diagnostic.Code;
import dev.edk.internal.format.parquet.ParquetColumn;
import dev.edk.internal.format.parquet.ParquetColumn.Shape;
import dev.edk.internal.table.SchemaColumn;
import dev.edk.internal.text.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** Finds a table's columns in a data file, which may have been written before they were renamed, added or dropped. */
final class ColumnMapping {
    /** Starts the name of what the table no longer has. No declared name can. */
    private static final String DROPPED = "\u0001";

    private ColumnMapping() {}

    /** The place of a column among a file's, or among the fields of its struct. */
    static OptionalInt find(SchemaColumn column, List<ParquetColumn> stored) {
        boolean byId = column.inFiles().id().isPresent()
                && stored.stream().anyMatch(each -> each.id().isPresent());
        List<Predicate<ParquetColumn>> tests = byId
                ? List.of(each -> each.id().equals(column.inFiles().id()))
                : List.of(
                        each -> column.inFiles().names().contains(each.name()),
                        each -> column.inFiles().id().isEmpty()
                                && column.inFiles().names().stream().anyMatch(each.name()::equalsIgnoreCase));
        return tests.stream()
                .flatMapToInt(test -> IntStream.range(0, stored.size()).filter(i -> test.test(stored.get(i))))
                .findFirst();
    }

    /** Refuses a file in which no column could be found, since all its values would be read as null. */
    static void requireIdentifiable(List<SchemaColumn> columns, List<ParquetColumn> stored) {
        if (stored.stream().allMatch(each -> each.id().isEmpty())
                && columns.stream().allMatch(each -> each.inFiles().names().isEmpty())) {
            throw Code.UNSUPPORTED_TABLE.error(
                    "This data file has no field ids, and its table has no name mapping, so its columns cannot be told apart.",
                    "Set the table's property schema.name-mapping.default, or rewrite its data files.");
        }
    }

    /** A file's columns, in their own order, under the names that these have in the table now. */
    static List<ParquetColumn> renamed(List<ParquetColumn> stored, List<SchemaColumn> columns) {
        List<ParquetColumn> renamed = new ArrayList<>();
        stored.forEach(each -> renamed.add(each.with(DROPPED + renamed.size(), each.parts())));
        for (SchemaColumn column : columns) {
            find(column, stored).ifPresent(i -> renamed.set(i, renamed(stored.get(i), column, column.name())));
        }
        return renamed;
    }

    private static ParquetColumn renamed(ParquetColumn stored, SchemaColumn column, String name) {
        if (stored.shape() != column.shape()) {
            return stored.with(name, stored.parts());
        }
        if (column.scalar().isPresent()) {
            SchemaColumn.Scalar type = column.scalar().get();
            return stored.declared(type.name().equals("uuid"), type.clock()).with(name, stored.parts());
        }
        if (stored.shape() == Shape.STRUCT) {
            for (SchemaColumn part : column.parts()) {
                if (part.inFiles().initial().isPresent()
                        && find(part, stored.parts()).isEmpty()) {
                    throw Code.UNSUPPORTED_TABLE.error(
                            "This data file lacks the field " + Text.quote(part.name()) + " of "
                                    + Text.quote(name)
                                    + ", and EDK does not support a default value within a struct.",
                            "Rewrite the table's data files, or leave the struct out of the record.");
                }
            }
        }
        return stored.with(
                name,
                switch (stored.shape()) {
                    case SCALAR -> stored.parts();
                    case STRUCT -> renamed(stored.parts(), column.parts());
                    case LIST -> byPlace(stored, column);
                    case MAP -> {
                        ParquetColumn entry = stored.parts().get(0);
                        yield List.of(entry.with(
                                entry.name(), byPlace(entry, column.parts().get(0))));
                    }
                });
    }

    private static List<ParquetColumn> byPlace(ParquetColumn stored, SchemaColumn column) {
        return IntStream.range(0, stored.parts().size())
                .mapToObj(i -> renamed(
                        stored.parts().get(i),
                        column.parts().get(i),
                        stored.parts().get(i).name()))
                .toList();
    }
}
