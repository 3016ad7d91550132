package dev.edk.internal.format.parquet;

import dev.edk.internal.format.parquet.ParquetColumn.Part;
import dev.edk.internal.format.parquet.ParquetColumn.Shape;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Stored;
import dev.edk.internal.value.Headers;
import dev.edk.internal.value.ValueJson;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A column of a Parquet file, or a part of one, read as a declared type: the one rule for files that are copied in and files that
 * are read in place. {@code value} is its SQL on the embedded engine, and {@code renamed} has the file's names of inner fields.
 */
public record ParquetValue(ParquetColumn column, boolean julian, String value, Type type, Map<String, String> renamed) {
    public static ParquetValue of(ParquetSchema schema, String name, Field field, Map<String, String> headers) {
        int index = schema.names().indexOf(name);
        return new ParquetValue(
                schema.columns().get(index),
                schema.julian(),
                ParquetSchema.reference(index),
                field.type(),
                within(headers, field.name()));
    }

    private static Map<String, String> within(Map<String, String> renamed, String field) {
        return Map.copyOf(renamed.entrySet().stream()
                .filter(entry -> entry.getKey().startsWith(field + "."))
                .collect(Collectors.toMap(entry -> entry.getKey().substring(field.length() + 1), Map.Entry::getValue)));
    }

    private List<Part> parts() {
        return column.partsOf(value);
    }

    private ParquetValue read(Part part, Type as, Map<String, String> innerNames) {
        return new ParquetValue(part.column(), julian, part.value(), as, innerNames);
    }

    /** A part, with the type that it is declared as. One that is not declared counts as text. */
    private ParquetValue part(Part part) {
        if (column.shape() != Shape.STRUCT) {
            return read(part, type.kind().sequence() ? type.element() : Type.STRING, renamed);
        }
        if (type.kind() == Kind.DICT) {
            return read(part, type.value(), renamed);
        }
        List<Field> fields = type.kind() == Kind.VARIANT ? Stored.fields(type) : type.fields();
        List<List<Integer>> matches = Headers.candidates(
                fields.stream()
                        .map(field -> renamed.getOrDefault(field.name(), field.name()))
                        .toList(),
                column.partNames());
        Field field = IntStream.range(0, fields.size())
                .filter(i -> matches.get(i).contains(column.parts().indexOf(part.column())))
                .mapToObj(fields::get)
                .findFirst()
                .orElse(new Field("", Type.STRING));
        return read(part, field.type(), within(renamed, field.name()));
    }

    /** Whether every engine reads it as it lies, and a cast that cannot fail gives the declared type. It may still be {@link #unusual}. */
    public boolean inPlace() {
        return switch (column.shape()) {
            case SCALAR ->
                !column.nanoseconds()
                        && !column.is("UBIGINT")
                        && (type.kind() == Kind.DECIMAL
                                || !column.physicalType().equals("FIXED_LEN_BYTE_ARRAY"))
                        && column.scalarType().filter(this::widensToDeclared).isPresent();
            case LIST -> type.kind() == Kind.ARRAY && partsInPlace();
            case STRUCT ->
                type.kind() == Kind.STRUCT
                        && renamed.isEmpty()
                        && type.names().equals(column.partNames())
                        && partsInPlace();
            case MAP -> false;
        };
    }

    /** Whether it has times without an offset, whose meaning depends on a zone. */
    public boolean needsZone() {
        return (column.local() && type.kind() == Kind.DATE_TIME)
                || parts().stream().anyMatch(part -> part(part).needsZone());
    }

    /** A cast of a whole list or struct would spell bytes as escapes. */
    private boolean partsInPlace() {
        return parts().stream()
                .allMatch(part -> !part.column().is("BLOB") && part(part).inPlace());
    }

    private boolean widensToDeclared(Type own) {
        return (own.kind() == Kind.INTEGER && type.kind() == Kind.FLOAT)
                || (own.kind() == type.kind()
                        && own.scale() <= type.scale()
                        && own.wholeDigits() <= type.wholeDigits());
    }

    /** The embedded engine's conversion, which is exact or fails for a value that is not {@link #unusual}. Empty if it has none. */
    Optional<String> converted(Sql sql) {
        boolean exact = inPlace()
                || column.untyped()
                || column.scalarType()
                        .filter(own -> own.scale() <= type.scale()
                                && (own.kind() == type.kind()
                                        || (own.kind() == Kind.INTEGER && type.kind() == Kind.DECIMAL)
                                        || (column.is("UBIGINT") && type.kind() == Kind.INTEGER)))
                        .isPresent();
        return exact ? Optional.of(sql.cast(column.decoded(value), type)) : Optional.empty();
    }

    /** The conditions under which the value needs a closer look: a null where none is declared, or a flaw, at any depth. */
    public List<String> unusual() {
        List<String> conditions = new ArrayList<>(type.nullable() ? List.of() : List.of(value + " IS NULL"));
        conditions.addAll(flaws(value));
        for (Part part : parts()) {
            part(part).unusual().stream().map(part.anywhere()).forEach(conditions::add);
        }
        return conditions;
    }

    /** A time that is finer than a microsecond is no flaw, but the reader in Java cuts it and says so. */
    private List<String> flaws(String scalar) {
        return Stream.concat(
                        Stream.of(ParquetFlaw.values())
                                .flatMap(flaw -> flaw.condition(column, julian, scalar).stream()),
                        Stream.of("epoch_ns(" + scalar + ") % 1000 <> 0").filter(finer -> column.nanoseconds()))
                .toList();
    }

    /** The condition on a row of parquet_metadata under which its statistics do not rule out an unusual value. */
    public String statisticsInconclusive() {
        if (column.shape() != Shape.SCALAR
                || column.is("BLOB")
                || column.physicalType().equals("INT96")) {
            return Boolean.toString(!unusual().isEmpty());
        }
        List<String> doubts =
                new ArrayList<>(type.nullable() ? List.of() : List.of("stats_null_count IS DISTINCT FROM 0"));
        for (String bound : List.of("stats_min_value", "stats_max_value")) {
            flaws("TRY_CAST(" + bound + " AS " + column.engineType() + ")")
                    .forEach(flaw -> doubts.add("coalesce(" + flaw + ", true)"));
        }
        return "(column_id = " + column.leaf() + " AND " + Sql.chain("OR", doubts) + ")";
    }

    /** The value as the text of JSON, under the file's own names, for the reader in Java. */
    String json() {
        String body =
                switch (column.shape()) {
                    case SCALAR -> scalarJson();
                    case LIST -> joined("[", part(parts().get(0)).json(), "]");
                    case MAP -> mapJson();
                    case STRUCT ->
                        object(
                                column.partNames(),
                                parts().stream().map(part -> part(part).json()).toList());
                };
        return Sql.when(value + " IS NULL", "'null'", body);
    }

    /** A JSON object from the SQL of its values' JSON. */
    static String object(List<String> names, List<String> values) {
        return Sql.fill(
                "concat('{', concat_ws(',', $0), '}')",
                Sql.list(IntStream.range(0, names.size())
                        .mapToObj(i -> "concat(" + quoted(names.get(i)) + ", ':', " + values.get(i) + ")")
                        .toList()));
    }

    /** The SQL of a text's JSON. */
    static String quoted(String text) {
        return Quoting.STANDARD.text(ValueJson.text(Type.STRING, text));
    }

    private String joined(String open, String element, String close) {
        return Sql.fill("concat('$0', array_to_string($1, ','), '$2')", open, column.each(value, element), close);
    }

    /** A map may be declared as a struct, whose fields are its keys. */
    private String mapJson() {
        ParquetValue entry = part(parts().get(0));
        List<Part> pair = entry.parts();
        if (type.kind() == Kind.STRUCT) {
            String key = read(pair.get(0), Type.STRING, Map.of()).asText();
            String member =
                    Sql.fill("concat($0, ':', $1)", key, entry.part(pair.get(1)).json());
            return joined("{", member, "}");
        }
        List<Field> declared = entry.type().fields();
        List<String> values = IntStream.range(0, 2)
                .mapToObj(i ->
                        read(pair.get(i), declared.size() == 2 ? declared.get(i).type() : Type.STRING, renamed))
                .map(ParquetValue::json)
                .toList();
        return joined("[", object(List.of("key", "value"), values), "]");
    }

    private String asText() {
        return Sql.fill("CAST(to_json(CAST($0 AS VARCHAR)) AS VARCHAR)", column.decoded(value));
    }

    private String scalarJson() {
        boolean text = type.kind() == Kind.STRING;
        String json = column.is("JSON") && text ? asText() : "CAST(to_json(" + column.decoded(value) + ") AS VARCHAR)";
        if (type.kind() == Kind.DATE_TIME && !column.local() && column.withoutOffset()) {
            json = "concat('\"', CAST(" + value + " AS VARCHAR), 'Z\"')";
        }
        for (ParquetFlaw flaw : ParquetFlaw.values()) {
            boolean harmless =
                    switch (flaw) {
                        case OUT_OF_RANGE -> text;
                        case TOO_WIDE -> type.kind() == Kind.FLOAT;
                        case JULIAN, NOT_TEXT -> false;
                    };
            Optional<String> condition = flaw.condition(column, julian, value);
            if (condition.isPresent() && !harmless) {
                json = Sql.when(condition.get(), flaw.json(value), json);
            }
        }
        return json;
    }
}
