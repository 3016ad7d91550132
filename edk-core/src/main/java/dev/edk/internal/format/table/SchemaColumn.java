package dev.edk.internal.format.table;

import dev.edk.diagnostic.Text;
import dev.edk.internal.format.SchemaInference;
import dev.edk.internal.format.parquet.ParquetColumn;
import dev.edk.internal.format.parquet.ParquetColumn.Shape;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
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
        /** For what only its place identifies, and for what no file holds. */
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
        return new SchemaColumn(
                name,
                inFiles,
                optional,
                Shape.MAP,
                Optional.empty(),
                List.of(struct("entry", InFiles.UNNAMED, false, List.of(key, value))));
    }

    /** The row of a table, from its schema alone. */
    static SchemaInference inferred(List<SchemaColumn> columns) {
        List<String> notes = new ArrayList<>();
        return new SchemaInference(struct(columns, "", notes), notes);
    }

    private static Type struct(List<SchemaColumn> columns, String prefix, List<String> notes) {
        List<Field> fields = new ArrayList<>();
        columns.forEach(column ->
                column.type(prefix + column.name, notes).ifPresent(type -> fields.add(new Field(column.name, type))));
        return SchemaInference.struct(fields);
    }

    private Optional<Type> type(String path, List<String> notes) {
        scalar.filter(own -> own.type().isEmpty())
                .ifPresent(own ->
                        notes.add(Text.quote(path) + " is left out: no type holds its " + own.name() + " values."));
        Optional<Type> type =
                switch (shape) {
                    case SCALAR -> scalar.flatMap(Scalar::type);
                    case LIST -> parts.get(0).type(path, notes).map(Type::array);
                    case MAP -> {
                        List<SchemaColumn> pair = parts.get(0).parts;
                        yield pair.get(0)
                                .type(path, notes)
                                .flatMap(key -> pair.get(1).type(path, notes).map(value -> Type.dict(key, value)));
                    }
                    case STRUCT -> Optional.of(struct(parts, path + ".", notes));
                };
        return type.map(found -> found.orNullIf(optional));
    }
}
