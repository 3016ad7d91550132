package dev.edk.internal.format.parquet;

import dev.edk.internal.sql.Sql;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A column of a Parquet file, or a part of one, as the file's own schema gives it. A scalar has the embedded engine's name of its
 * type, Parquet's name of its encoding, and its number among the file's scalars. A map's one part is its {key, value} entry.
 * {@code local} marks local times, which have no zone. INT96 and the older annotations mean instants, though the engine gives them no offset.
 * {@code id} is the field id by which a table format knows a column or a field.
 */
public record ParquetColumn(
        String name,
        Shape shape,
        String engineType,
        String physicalType,
        boolean local,
        int leaf,
        OptionalInt id,
        List<ParquetColumn> parts) {
    /** In place of the engine's type, which is DOUBLE, for a decimal of more than 38 digits. */
    public static final String WIDE_DECIMAL = "WIDE DECIMAL";

    /** In place of the engine's type, which is BLOB, for the 16 bytes of a UUID that only its table declares as one. */
    private static final String BARE_UUID = "BARE UUID";

    private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\((\\d+), ?(\\d+)\\)");

    /** How a value is made of parts. */
    public enum Shape {
        SCALAR,
        LIST,
        MAP,
        STRUCT
    }

    /** A part's value in SQL. {@code anywhere} turns a condition on it into one on the whole: whether it holds for any such part. */
    public record Part(ParquetColumn column, String value, UnaryOperator<String> anywhere) {}

    static ParquetColumn nested(String name, Shape shape, List<ParquetColumn> parts) {
        return new ParquetColumn(name, shape, "", "", false, -1, OptionalInt.empty(), parts);
    }

    public ParquetColumn with(String otherName, List<ParquetColumn> otherParts) {
        return new ParquetColumn(otherName, shape, engineType, physicalType, local, leaf, id, otherParts);
    }

    ParquetColumn withId(OptionalInt fieldId) {
        return new ParquetColumn(name, shape, engineType, physicalType, local, leaf, fieldId, parts);
    }

    /** For a source that names its zone, since some writers put local times in INT96. */
    ParquetColumn withLocalTimes() {
        List<ParquetColumn> localParts =
                parts.stream().map(ParquetColumn::withLocalTimes).toList();
        return new ParquetColumn(name, shape, engineType, physicalType, withoutOffset(), leaf, id, localParts);
    }

    /** A scalar under its table's type, which says what it means where the file's annotation is missing or says otherwise. */
    public ParquetColumn declared(boolean uuid, boolean clock) {
        String type = uuid && is("BLOB") && physicalType.equals("FIXED_LEN_BYTE_ARRAY") ? BARE_UUID : engineType;
        return new ParquetColumn(name, shape, type, physicalType, clock && withoutOffset(), leaf, id, parts);
    }

    /** Whether the engine reads it as times without an offset. */
    boolean withoutOffset() {
        return is("TIMESTAMP", "TIMESTAMP_NS");
    }

    /** The SQL of a scalar, with bytes as what they stand for. */
    String decoded(String value) {
        return Sql.fill(is("BLOB") ? "decode($0)" : is(BARE_UUID) ? "CAST($0 AS UUID)" : "$0", value);
    }

    List<String> partNames() {
        return parts.stream().map(ParquetColumn::name).toList();
    }

    public boolean is(String... engineTypes) {
        return List.of(engineTypes).contains(engineType);
    }

    /** Whether the writer saw only nulls, and gave it no type. */
    public boolean untyped() {
        return is("\"NULL\"");
    }

    boolean nanoseconds() {
        return is("TIMESTAMP_NS", "TIMESTAMPTZ_NS");
    }

    /** The type of a scalar. Empty if it has none, or is read only as its text. */
    public Optional<Type> scalarType() {
        Matcher decimal = DECIMAL.matcher(engineType);
        if (decimal.matches()) {
            return Optional.of(Type.decimal(Integer.parseInt(decimal.group(1)), Integer.parseInt(decimal.group(2))));
        }
        return Optional.ofNullable(
                switch (engineType) {
                    case "BOOLEAN" -> Type.BOOLEAN;
                    case "TINYINT", "SMALLINT", "INTEGER", "BIGINT", "UTINYINT", "USMALLINT", "UINTEGER" ->
                        Type.INTEGER;
                    case "UBIGINT" -> Type.decimal(20, 0);
                    case "FLOAT", "DOUBLE" -> Type.FLOAT;
                    case "VARCHAR", "JSON", "UUID", BARE_UUID, "BLOB" -> Type.STRING;
                    case "DATE" -> Type.DATE;
                    case "TIMESTAMP", "TIMESTAMP WITH TIME ZONE", "TIMESTAMP_NS", "TIMESTAMPTZ_NS" -> Type.DATE_TIME;
                    default -> null;
                });
    }

    /** The type in which every engine reads it. Only for a column that {@link ParquetValue#inPlace} allows. */
    public Type plainType() {
        return switch (shape) {
            case SCALAR -> scalarType().orElseThrow();
            case LIST, MAP -> Type.array(parts.get(0).plainType());
            case STRUCT ->
                Type.struct(parts.stream()
                        .map(part -> new Field(part.name(), part.plainType()))
                        .toList());
        };
    }

    /** The parts of a value. Fields go by position, because the engine renames those that differ only in case. */
    public List<Part> partsOf(String value) {
        return IntStream.range(0, parts.size())
                .mapToObj(i -> shape == Shape.STRUCT
                        ? new Part(
                                parts.get(i),
                                Sql.fill("struct_extract_at($0, $1)", value, i + 1),
                                condition -> Sql.fill("($0 IS NOT NULL AND $1)", value, condition))
                        : new Part(
                                parts.get(i), element(), condition -> "list_bool_or(" + each(value, condition) + ")"))
                .toList();
    }

    /** The list of what an expression over the one part gives for each element or entry. */
    String each(String value, String body) {
        return Sql.fill(
                "list_transform($0, lambda $1: $2)",
                shape == Shape.MAP ? "map_entries(" + value + ")" : value,
                element(),
                body);
    }

    private String element() {
        return "e" + height();
    }

    private int height() {
        return 1 + parts.stream().mapToInt(ParquetColumn::height).max().orElse(0);
    }
}
