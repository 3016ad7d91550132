package dev.edk.delta;

import dev.edk.internal.format.parquet.Partitions;
import dev.edk.internal.table.SchemaColumn;
import dev.edk.internal.table.SchemaColumn.InFiles;
import dev.edk.internal.table.SchemaColumn.Scalar;
import dev.edk.type.Type;
import io.delta.kernel.internal.util.ColumnMapping;
import io.delta.kernel.internal.util.ColumnMapping.ColumnMappingMode;
import io.delta.kernel.types.ArrayType;
import io.delta.kernel.types.BooleanType;
import io.delta.kernel.types.ByteType;
import io.delta.kernel.types.DataType;
import io.delta.kernel.types.DateType;
import io.delta.kernel.types.DecimalType;
import io.delta.kernel.types.DoubleType;
import io.delta.kernel.types.FloatType;
import io.delta.kernel.types.IntegerType;
import io.delta.kernel.types.LongType;
import io.delta.kernel.types.MapType;
import io.delta.kernel.types.ShortType;
import io.delta.kernel.types.StringType;
import io.delta.kernel.types.StructField;
import io.delta.kernel.types.StructType;
import io.delta.kernel.types.TimestampNTZType;
import io.delta.kernel.types.TimestampType;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.jspecify.annotations.Nullable;

/** Delta's types and values as the product's, under a table's column mapping. */
record DeltaTypes(ColumnMappingMode mode) {
    private static final Map<Class<? extends DataType>, Type> SCALARS = Map.of(
            BooleanType.class, Type.BOOLEAN,
            ByteType.class, Type.INTEGER,
            ShortType.class, Type.INTEGER,
            IntegerType.class, Type.INTEGER,
            LongType.class, Type.INTEGER,
            FloatType.class, Type.FLOAT,
            DoubleType.class, Type.FLOAT,
            DateType.class, Type.DATE,
            TimestampType.class, Type.DATE_TIME,
            TimestampNTZType.class, Type.DATE_TIME);

    String physicalName(StructField field) {
        return mode == ColumnMappingMode.NONE ? field.getName() : ColumnMapping.getPhysicalName(field);
    }

    /** A partition's column comes from the log, even where a file holds it too. */
    SchemaColumn partition(StructField field) {
        return column(field.getName(), InFiles.UNNAMED, field.isNullable(), field.getDataType());
    }

    SchemaColumn column(StructField field) {
        var inFiles = new InFiles(
                mode == ColumnMappingMode.ID ? OptionalInt.of(ColumnMapping.getColumnId(field)) : OptionalInt.empty(),
                List.of(physicalName(field)),
                Optional.empty());
        return field.getMetadata().get(DeltaSchema.UNKNOWN_TYPE) instanceof String type
                ? SchemaColumn.scalar(field.getName(), inFiles, true, new Scalar(type, Optional.empty(), false))
                : column(field.getName(), inFiles, field.isNullable(), field.getDataType());
    }

    private SchemaColumn column(String name, InFiles inFiles, boolean optional, DataType type) {
        if (type instanceof StructType struct) {
            List<SchemaColumn> fields =
                    struct.fields().stream().map(this::column).toList();
            return SchemaColumn.struct(name, inFiles, optional, fields);
        }
        if (type instanceof ArrayType array) {
            SchemaColumn element = column("element", InFiles.UNNAMED, array.containsNull(), array.getElementType());
            return SchemaColumn.list(name, inFiles, optional, element);
        }
        if (type instanceof MapType map) {
            SchemaColumn key = column("key", InFiles.UNNAMED, false, map.getKeyType());
            SchemaColumn value = column("value", InFiles.UNNAMED, map.isValueContainsNull(), map.getValueType());
            return SchemaColumn.map(name, inFiles, optional, key, value);
        }
        Type own = type instanceof DecimalType decimal
                ? Type.decimal(decimal.getPrecision(), decimal.getScale())
                : type instanceof StringType ? Type.STRING : SCALARS.get(type.getClass());
        Scalar scalar = new Scalar(type.toString(), Optional.ofNullable(own), type instanceof TimestampNTZType);
        return SchemaColumn.scalar(name, inFiles, optional, scalar);
    }

    /** The text of a partition's value as the log has it. The protocol makes the empty text null, and some writers log the name of the folder of nulls. */
    static Optional<String> text(DataType type, @Nullable String logged) {
        return Optional.ofNullable(logged)
                .filter(text -> !text.isEmpty() && (type instanceof StringType || !text.equals(Partitions.NULL)))
                .map(text -> type instanceof FloatType || type instanceof DoubleType
                        ? text.replaceFirst("^(-?)inf$", "$1Infinity")
                        : text)
                .map(text -> type instanceof FloatType ? Double.toString(Float.parseFloat(text)) : text);
    }
}
