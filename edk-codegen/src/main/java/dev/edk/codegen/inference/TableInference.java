package dev.edk.codegen.inference;

import dev.edk.diagnostic.Code;
import dev.edk.internal.table.SchemaColumn;
import dev.edk.internal.table.TableAccess;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The row of an Iceberg or a Delta table as it is now, from its schema alone. */
public final class TableInference {
    private TableInference() {}

    public static SchemaInference of(TableAccess table) {
        List<String> notes = new ArrayList<>();
        Type row = struct(table.read(Optional.empty(), Optional.empty()).columns(), "", notes);
        if (row.fields().isEmpty()) {
            throw table.problem(Code.UNSUPPORTED_TABLE, "has no column that a type holds.")
                    .withHelp("Add one that is not binary.")
                    .error();
        }
        return new SchemaInference(row, notes);
    }

    private static Type struct(List<SchemaColumn> columns, String prefix, List<String> notes) {
        List<Field> fields = new ArrayList<>();
        columns.forEach(column -> type(column, prefix + column.name(), notes)
                .ifPresent(type -> fields.add(new Field(column.name(), type))));
        return SchemaInference.struct(fields);
    }

    private static Optional<Type> type(SchemaColumn column, String path, List<String> notes) {
        column.scalar()
                .filter(own -> own.type().isEmpty())
                .ifPresent(own ->
                        notes.add(Text.quote(path) + " is left out: no type holds its " + own.name() + " values."));
        Optional<Type> type =
                switch (column.shape()) {
                    case SCALAR -> column.scalar().flatMap(SchemaColumn.Scalar::type);
                    case LIST -> type(column.parts().get(0), path, notes).map(Type::array);
                    case MAP -> {
                        List<SchemaColumn> pair = column.parts().get(0).parts();
                        yield type(pair.get(0), path, notes)
                                .flatMap(key -> type(pair.get(1), path, notes).map(value -> Type.dict(key, value)));
                    }
                    case STRUCT -> Optional.of(struct(column.parts(), path + ".", notes));
                };
        return type.map(found -> found.orNullIf(column.optional()));
    }
}
