package dev.edk.internal.table;

import dev.edk.internal.format.parquet.ParquetColumn;
import dev.edk.internal.format.parquet.ParquetColumn.Shape;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/**
 * A column of a table, or a part of one, shaped as a {@link ParquetColumn} is. {@code scalar} is only for that shape.
 */
public record SchemaColumn(
        String name,
        InFiles inFiles,
        boolean optional,
        Shape shape,
        Optional<Scalar> scalar,
        List<SchemaColumn> parts) {
    /**
     * How data files hold it: under its id where both have one, and else under one of these names. {@code initial} is the text of its
     * value in the files that were written before it was added, if that is not null.
     */
    public record InFiles(OptionalInt id, List<String> names, Optional<String> initial) {
        /** For a part that is found by its position, such as a list's element, and for a column that no file holds. */
        public static final InFiles UNNAMED = new InFiles(OptionalInt.empty(), List.of(), Optional.empty());
    }

    /** The format's name of a type, and ours if one holds it. {@code clock} marks times without an offset. */
    public record Scalar(String name, Optional<Type> type, boolean clock) {}

    public static SchemaColumn scalar(String name, InFiles inFiles, boolean optional, Scalar scalar) {
        return new SchemaColumn(name, inFiles, optional, Shape.SCALAR, Optional.of(scalar), List.of());
    }

    public static SchemaColumn struct(String name, InFiles inFiles, boolean optional, List<SchemaColumn> fields) {
        return new SchemaColumn(name, inFiles, optional, Shape.STRUCT, Optional.empty(), fields);
    }

    public static SchemaColumn list(String name, InFiles inFiles, boolean optional, SchemaColumn element) {
        return new SchemaColumn(name, inFiles, optional, Shape.LIST, Optional.empty(), List.of(element));
    }

    public static SchemaColumn map(
            String name, InFiles inFiles, boolean optional, SchemaColumn key, SchemaColumn value) {
        SchemaColumn entry = struct("entry", InFiles.UNNAMED, false, List.of(key, value));
        return new SchemaColumn(name, inFiles, optional, Shape.MAP, Optional.empty(), List.of(entry));
    }
}
