package dev.edk.iceberg;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.internal.sql.Stored;
import dev.edk.internal.table.SchemaColumn;
import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntSupplier;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.DateTimeUtil;
import org.jspecify.annotations.Nullable;

/** Iceberg's types and values, to and from the product's. */
final class IcebergTypes {
    private IcebergTypes() {}

    static List<SchemaColumn> columns(List<NestedField> fields, NameMapping mapping) {
        return fields.stream().map(field -> column(field, mapping)).toList();
    }

    static SchemaColumn column(NestedField field, NameMapping mapping) {
        var inFiles = new SchemaColumn.InFiles(
                OptionalInt.of(field.fieldId()),
                Stream.ofNullable(mapping.find(field.fieldId()))
                        .flatMap(mapped -> mapped.names().stream())
                        .sorted()
                        .toList(),
                text(field.type(), field.initialDefault()));
        if (!field.type().isNestedType()) {
            var scalar =
                    new SchemaColumn.Scalar(field.type().toString(), scalar(field.type()), withoutZone(field.type()));
            return SchemaColumn.scalar(field.name(), inFiles, field.isOptional(), scalar);
        }
        List<SchemaColumn> parts = columns(field.type().asNestedType().fields(), mapping);
        if (field.type().isMapType()) {
            return SchemaColumn.map(field.name(), inFiles, field.isOptional(), parts.get(0), parts.get(1));
        }
        return field.type().isListType()
                ? SchemaColumn.list(field.name(), inFiles, field.isOptional(), parts.get(0))
                : SchemaColumn.struct(field.name(), inFiles, field.isOptional(), parts);
    }

    private static boolean withoutZone(org.apache.iceberg.types.Type type) {
        return type.equals(Types.TimestampType.withoutZone()) || type.equals(Types.TimestampNanoType.withoutZone());
    }

    private static Optional<Type> scalar(org.apache.iceberg.types.Type type) {
        return Optional.ofNullable(
                switch (type.typeId()) {
                    case BOOLEAN -> Type.BOOLEAN;
                    case INTEGER, LONG -> Type.INTEGER;
                    case FLOAT, DOUBLE -> Type.FLOAT;
                    case DECIMAL ->
                        Type.decimal(((Types.DecimalType) type).precision(), ((Types.DecimalType) type).scale());
                    case STRING, UUID, TIME -> Type.STRING;
                    case DATE -> Type.DATE;
                    case TIMESTAMP, TIMESTAMP_NANO -> Type.DATE_TIME;
                    default -> null;
                });
    }

    /** The text of a value as Iceberg holds it in a partition or a default. Empty for null. */
    static Optional<String> text(org.apache.iceberg.types.Type type, @Nullable Object held) {
        return Optional.ofNullable(held).map(value -> switch (type.typeId()) {
            case FLOAT, DOUBLE -> Double.toString(((Number) value).doubleValue());
            case DECIMAL -> ((BigDecimal) value).toPlainString();
            case DATE -> DateTimeUtil.daysToIsoDate((Integer) value);
            case TIME -> DateTimeUtil.microsToIsoTime((Long) value);
            case TIMESTAMP -> DateTimeUtil.microsToIsoTimestamp((Long) value) + (withoutZone(type) ? "" : "Z");
            case TIMESTAMP_NANO -> DateTimeUtil.nanosToIsoTimestamp((Long) value) + (withoutZone(type) ? "" : "Z");
            default ->
                value instanceof ByteBuffer bytes
                        ? UTF_8.decode(bytes.duplicate()).toString()
                        : value.toString();
        });
    }

    /** A canonical value as Iceberg holds it. */
    static Object toIceberg(Object value) {
        if (value instanceof LocalDate date) {
            return DateTimeUtil.daysFromDate(date);
        }
        return value instanceof Instant time ? Values.micros(time) : value;
    }

    /** The schema of a sink's columns, as its Parquet files hold them. */
    static Schema schema(List<Field> columns, Map<String, String> descriptions) {
        return new Schema(fields(columns, descriptions, new AtomicInteger()::incrementAndGet));
    }

    private static List<NestedField> fields(List<Field> fields, Map<String, String> descriptions, IntSupplier ids) {
        return fields.stream()
                .map(field -> NestedField.builder()
                        .withId(ids.getAsInt())
                        .withName(field.name())
                        .isOptional(field.type().nullable())
                        .ofType(type(field.type(), ids))
                        .withDoc(descriptions.get(field.name()))
                        .build())
                .toList();
    }

    private static org.apache.iceberg.types.Type type(Type type, IntSupplier ids) {
        return switch (type.kind()) {
            case BOOLEAN -> Types.BooleanType.get();
            case INTEGER -> Types.LongType.get();
            case FLOAT -> Types.DoubleType.get();
            case DECIMAL -> Types.DecimalType.of(type.precision(), type.scale());
            case STRING -> Types.StringType.get();
            case DATE -> Types.DateType.get();
            case DATE_TIME -> Types.TimestampType.withZone();
            case ARRAY, SET, DICT ->
                type.element().nullable()
                        ? Types.ListType.ofOptional(ids.getAsInt(), type(type.element(), ids))
                        : Types.ListType.ofRequired(ids.getAsInt(), type(type.element(), ids));
            case STRUCT, VARIANT ->
                Stored.fieldless(type)
                        ? Types.BooleanType.get()
                        : Types.StructType.of(fields(Stored.fields(type), Map.of(), ids));
        };
    }
}
