package dev.edk.delta;

import dev.edk.internal.format.table.SchemaColumn;
import dev.edk.internal.value.Values;
import dev.edk.type.Type;
import io.delta.kernel.expressions.Literal;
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
import java.time.Instant;
import java.time.LocalDate;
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
        return column(field.getName(), SchemaColumn.InFiles.UNNAMED, field.isNullable(), field.getDataType());
    }

    SchemaColumn column(StructField field) {
        var inFiles = new SchemaColumn.InFiles(
                mode == ColumnMappingMode.ID ? OptionalInt.of(ColumnMapping.getColumnId(field)) : OptionalInt.empty(),
                List.of(physicalName(field)),
                Optional.empty());
        return column(field.getName(), inFiles, field.isNullable(), field.getDataType());
    }

    private SchemaColumn column(String name, SchemaColumn.InFiles inFiles, boolean optional, DataType type) {
        if (type instanceof StructType struct) {
            return SchemaColumn.struct(
                    name,
                    inFiles,
                    optional,
                    struct.fields().stream().map(this::column).toList());
        }
        if (type instanceof ArrayType array) {
            return SchemaColumn.list(
                    name,
                    inFiles,
                    optional,
                    column("element", SchemaColumn.InFiles.UNNAMED, array.containsNull(), array.getElementType()));
        }
        if (type instanceof MapType map) {
            return SchemaColumn.map(
                    name,
                    inFiles,
                    optional,
                    column("key", SchemaColumn.InFiles.UNNAMED, false, map.getKeyType()),
                    column("value", SchemaColumn.InFiles.UNNAMED, map.isValueContainsNull(), map.getValueType()));
        }
        Type own = type instanceof DecimalType decimal
                ? Type.decimal(decimal.getPrecision(), decimal.getScale())
                : type instanceof StringType ? Type.STRING : SCALARS.get(type.getClass());
        return SchemaColumn.scalar(
                name,
                inFiles,
                optional,
                new SchemaColumn.Scalar(type.toString(), Optional.ofNullable(own), type instanceof TimestampNTZType));
    }

    /** The text of a partition's value as the log has it. The protocol makes the empty text null, and the library a bare time UTC. */
    static Optional<String> text(DataType type, @Nullable String logged) {
        return Optional.ofNullable(logged).filter(text -> !text.isEmpty()).map(text -> {
            if (type instanceof FloatType) {
                return Double.toString(Float.parseFloat(text));
            }
            return type instanceof TimestampType && text.matches("\\S+ [0-9:.]+") ? text + "Z" : text;
        });
    }

    /** A canonical value, if the type holds it exactly. */
    static Optional<Literal> literal(DataType type, Object value) {
        if (value instanceof Long number) {
            return Optional.ofNullable(
                    type instanceof LongType
                            ? Literal.ofLong(number)
                            : type instanceof IntegerType && number == number.intValue()
                                    ? Literal.ofInt(number.intValue())
                                    : type instanceof ShortType && number == number.shortValue()
                                            ? Literal.ofShort(number.shortValue())
                                            : type instanceof ByteType && number == number.byteValue()
                                                    ? Literal.ofByte(number.byteValue())
                                                    : null);
        }
        if (value instanceof Instant time) {
            return Optional.of(
                    type instanceof TimestampType
                            ? Literal.ofTimestamp(Values.micros(time))
                            : Literal.ofTimestampNtz(Values.micros(time)));
        }
        if (value instanceof LocalDate date) {
            return Optional.of(Literal.ofDate(Math.toIntExact(date.toEpochDay())));
        }
        if (value instanceof Boolean flag) {
            return Optional.of(Literal.ofBoolean(flag));
        }
        // Writers have rounded the bounds of decimals, and a collation orders text in its own way.
        return value instanceof String text && type.equals(StringType.STRING)
                ? Optional.of(Literal.ofString(text))
                : Optional.empty();
    }
}
