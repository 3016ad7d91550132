package dev.edk.type;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Limits;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Names;
import dev.edk.internal.value.TypeJson;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The type of a value. {@code fields} holds a struct's fields, a variant's cases, an element, or a key and a value. */
public record Type(Kind kind, boolean nullable, int precision, int scale, List<Field> fields) {
    public static final int MAX_PRECISION = 38;
    public static final Type BOOLEAN = plain(Kind.BOOLEAN);
    public static final Type INTEGER = plain(Kind.INTEGER);
    public static final Type FLOAT = plain(Kind.FLOAT);
    public static final Type STRING = plain(Kind.STRING);
    public static final Type DATE = plain(Kind.DATE);
    public static final Type DATE_TIME = plain(Kind.DATE_TIME);

    public Type {
        fields = List.copyOf(fields);
    }

    public static Type plain(Kind kind) {
        return new Type(kind, false, 0, 0, List.of());
    }

    public static Type decimal(int precision, int scale) {
        if (precision < 1 || precision > MAX_PRECISION || scale < 0 || scale > precision) {
            throw Code.TYPE_MISMATCH.error(
                    "A Decimal cannot have precision " + precision + " and scale " + scale + ".",
                    "Precision runs from 1 to 38, and scale from 0 to the precision. Round the operands to fewer places.");
        }
        return new Type(Kind.DECIMAL, false, precision, scale, List.of());
    }

    /** The decimal with so many digits before and after the point, giving up leading digits past 38 in all. */
    public static Type decimalHolding(int wholeDigits, int scale) {
        return decimal(Math.min(MAX_PRECISION, Math.max(1, wholeDigits + scale)), scale);
    }

    public static Type array(Type element) {
        return nest(Kind.ARRAY, List.of(new Field("element", element)));
    }

    public static Type set(Type element) {
        return nest(Kind.SET, List.of(new Field("element", element)));
    }

    public static Type dict(Type key, Type value) {
        return nest(Kind.DICT, List.of(new Field("key", key), new Field("value", value)));
    }

    public static Type struct(Field... fields) {
        return struct(List.of(fields));
    }

    public static Type struct(List<Field> fields) {
        return nest(Kind.STRUCT, fields);
    }

    public static Type variant(List<Field> cases) {
        if (cases.isEmpty()) {
            throw Code.TYPE_MISMATCH.error("A Variant needs at least one case.");
        }
        return nest(
                Kind.VARIANT,
                cases.stream().sorted(Comparator.comparing(Field::name)).toList());
    }

    private static Type nest(Kind kind, List<Field> fields) {
        Map<String, String> seen = new HashMap<>();
        for (Field field : fields) {
            Names.check("column", field.name());
            String twin = seen.put(field.name().toLowerCase(Locale.ROOT), field.name());
            if (twin != null) {
                throw Code.DUPLICATE_NAME.error(
                        twin.equals(field.name())
                                ? "Two columns are named " + Text.quote(twin) + "."
                                : "Columns " + Text.quote(twin) + " and " + Text.quote(field.name())
                                        + " differ only in case.");
            }
        }
        Type type = new Type(kind, false, 0, 0, fields);
        if (fields.size() > Limits.COLUMNS || type.depth() > Limits.NESTING) {
            throw Code.TOO_COMPLEX.error("A type may have " + Text.count(Limits.COLUMNS, "column") + " and "
                    + Limits.NESTING + " levels at most.");
        }
        return type;
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    static Type fromJson(JsonNode json) {
        return TypeJson.read(json);
    }

    @JsonValue
    JsonNode toJson() {
        return TypeJson.write(this);
    }

    private int depth() {
        return 1 + fields.stream().mapToInt(field -> field.type().depth()).max().orElse(0);
    }

    public Type orNull() {
        return orNullIf(true);
    }

    public Type orNullIf(boolean condition) {
        return condition && !nullable ? new Type(kind, true, precision, scale, fields) : this;
    }

    public Type required() {
        return nullable ? new Type(kind, false, precision, scale, fields) : this;
    }

    /** The element of an array or a set, or the {key, value} entry of a dict. */
    public Type element() {
        return kind == Kind.DICT
                ? new Type(Kind.STRUCT, false, 0, 0, fields)
                : fields.get(0).type();
    }

    public Type key() {
        return fields.get(0).type();
    }

    public Type value() {
        return fields.get(1).type();
    }

    public List<String> names() {
        return fields.stream().map(Field::name).toList();
    }

    public int indexOf(String name) {
        for (int i = 0; i < fields.size(); i++) {
            if (fields.get(i).name().equals(name)) {
                return i;
            }
        }
        throw Code.UNKNOWN_COLUMN
                .because("There is no " + Text.quote(name) + " among " + Text.quoteAll(names()) + ".")
                .suggesting(name, names())
                .error();
    }

    public Type field(String name) {
        return fields.get(indexOf(name)).type();
    }

    /** Digits before the point, of a Decimal or an Integer. */
    public int wholeDigits() {
        return kind == Kind.INTEGER ? 19 : precision - scale;
    }

    /** Whether the test holds for any type nested in this one. */
    public boolean holds(Predicate<Type> test) {
        return fields.stream()
                .anyMatch(field -> test.test(field.type()) || field.type().holds(test));
    }

    /** The narrowest type that holds the values of both. They may differ only in nullability and decimal digits. */
    public Optional<Type> tryUnion(Type other) {
        if (equals(other)) {
            return Optional.of(this);
        }
        if (kind != other.kind || !names().equals(other.names())) {
            return Optional.empty();
        }
        boolean either = nullable || other.nullable;
        if (kind == Kind.DECIMAL) {
            return Optional.of(
                    decimalHolding(Math.max(wholeDigits(), other.wholeDigits()), Math.max(scale, other.scale))
                            .orNullIf(either));
        }
        List<Field> united = new ArrayList<>();
        for (int i = 0; i < fields.size(); i++) {
            Optional<Type> part =
                    fields.get(i).type().tryUnion(other.fields.get(i).type());
            if (part.isEmpty()) {
                return part;
            }
            united.add(new Field(fields.get(i).name(), part.get()));
        }
        return Optional.of(new Type(kind, either, 0, 0, united));
    }

    public Type union(Type other) {
        return tryUnion(other)
                .orElseThrow(() ->
                        Code.TYPE_MISMATCH.error("These must be of one type, but are " + this + " and " + other + "."));
    }

    /** Whether a value of the other type is one of this type as it stands, with no conversion. */
    public boolean admits(Type other) {
        return kind == other.kind
                && (nullable || !other.nullable)
                && precision == other.precision
                && scale == other.scale
                && names().equals(other.names())
                && IntStream.range(0, fields.size())
                        .allMatch(i ->
                                fields.get(i).type().admits(other.fields.get(i).type()));
    }

    @Override
    public String toString() {
        String parameters =
                switch (kind) {
                    case BOOLEAN, INTEGER, FLOAT, STRING, DATE, DATE_TIME -> "";
                    case DECIMAL -> "<" + precision + ", " + scale + ">";
                    case ARRAY, SET -> "<" + element() + ">";
                    case DICT -> "<" + key() + ", " + value() + ">";
                    case STRUCT, VARIANT ->
                        fields.stream()
                                .map(field -> " " + field.name() + ": " + field.type() + ";")
                                .collect(Collectors.joining("", "<{", " }>"));
                };
        String text = kind.label() + "Type" + parameters;
        return nullable ? "Nullable<" + text + ">" : text;
    }
}
