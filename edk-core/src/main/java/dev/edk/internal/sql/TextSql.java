package dev.edk.internal.sql;

import dev.edk.internal.value.ValueJson;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Values as text, in SQL, spelt as {@code ScalarText} and {@code ValueJson} spell them. */
public record TextSql(Sql sql) {
    /** A scalar without quotes, anything else as JSON; null for null. */
    public String plain(Term value) {
        return switch (value.type().kind()) {
            case STRING -> value.sql();
            case BOOLEAN, INTEGER, DATE -> sql.cast(value, Type.STRING);
            // An engine may leave out the zero before the point.
            case DECIMAL ->
                value.type().wholeDigits() > 0
                        ? sql.cast(value, Type.STRING)
                        : sql.let(
                                value,
                                x -> Sql.fill(
                                        "(CASE WHEN sign($0) < 0 THEN '-0.' ELSE '0.' END || right($1, $2))",
                                        x,
                                        sql.cast(x, Type.STRING),
                                        x.type().scale()));
            case FLOAT ->
                sql.let(
                        value,
                        x -> Sql.fill(
                                "CASE WHEN $0 THEN $1 WHEN isnan($2) THEN 'NaN' WHEN $2 > 0 THEN 'Infinity' WHEN $2 < 0 THEN '-Infinity' END",
                                sql.finite(x),
                                sql.of(Idiom.FLOAT_TEXT, sql.oneZero(x)),
                                x));
            case DATE_TIME ->
                sql.let(
                        value,
                        x -> Sql.fill(
                                "(left($0, CASE WHEN $1 % 1000 = 0 THEN 23 ELSE 26 END + CASE WHEN $1 < 253402300800000000 THEN 0 ELSE 1 END) || 'Z')",
                                sql.of(Idiom.TIME_TEXT, x), sql.of(Idiom.TO_MICROS, x)));
            case ARRAY, SET, DICT, STRUCT, VARIANT -> sql.letNonNull(value, x -> nested(x.required()));
        };
    }

    /** Never null. */
    public String json(Term value) {
        String text =
                switch (value.type().kind()) {
                    case STRING -> sql.of(Idiom.JSON_STRING, value);
                    case INTEGER, DECIMAL, DATE, DATE_TIME -> quoted(plain(value));
                    case FLOAT ->
                        sql.let(
                                value,
                                x -> Sql.when(
                                        sql.finite(x), sql.of(Idiom.FLOAT_TEXT, sql.oneZero(x)), quoted(plain(x))));
                    case BOOLEAN, ARRAY, SET, DICT, STRUCT, VARIANT -> plain(value);
                };
        return value.type().nullable() ? "coalesce(" + text + ", 'null')" : text;
    }

    /** A JSON object of named values. */
    public String object(List<String> names, List<Term> values) {
        return members(names, values.stream().map(this::json).toList());
    }

    /** A JSON object of named pieces of JSON. */
    public String members(List<String> names, List<String> json) {
        List<String> pieces = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            pieces.add(sql.text((i == 0 ? "{" : ",") + ValueJson.text(Type.STRING, names.get(i)) + ":"));
            pieces.add(json.get(i));
        }
        return names.isEmpty() ? "'{}'" : "concat(" + Sql.list(pieces) + ", '}')";
    }

    private static String quoted(String text) {
        return "('\"' || " + text + " || '\"')";
    }

    private String nested(Term value) {
        Type type = value.type();
        if (type.kind().sequence()) {
            return "concat('[', " + sql.of(Idiom.LIST_JOIN, sql.each(Idiom.LIST_MAP, value, this::json), "','")
                    + ", ']')";
        }
        if (type.kind() == Kind.STRUCT) {
            return object(
                    type.names(),
                    type.names().stream().map(name -> sql.field(value, name)).toList());
        }
        Term tag = sql.field(value, Stored.TAG);
        String payload = type.names().stream()
                .map(name -> " WHEN " + sql.text(name) + " THEN " + json(sql.field(value, Stored.caseField(name))))
                .collect(Collectors.joining("", "CASE " + tag, " END"));
        return members(List.of("type", "value"), List.of(json(tag), payload));
    }

    /**
     * Reads the commonest spelling of a scalar at the engine's full speed, and gives null for all other text. An engine's own
     * cast is too forgiving: it rounds 1.5 to an integer and reads 0x10 and 1_0.
     */
    public String quickParse(Type type, String text) {
        String pattern =
                switch (type.kind()) {
                    case BOOLEAN -> "true|false|TRUE|FALSE|True|False";
                    case INTEGER -> "-?[0-9]+";
                    case FLOAT -> "-?[0-9]{1,200}(\\.[0-9]{1,200})?([eE][+-]?[0-9]{1,2})?";
                    case DECIMAL -> "-?[0-9]{1,38}" + (type.scale() == 0 ? "" : "(\\.[0-9]{1," + type.scale() + "})?");
                    case DATE -> "[1-9][0-9]{3}-[0-9]{2}-[0-9]{2}";
                    case DATE_TIME ->
                        "[1-8][0-9]{3}-[0-9]{2}-[0-9]{2}[T ]([01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](\\.[0-9]{1,6})?(Z|[+-](0[0-9]|1[0-7]):[0-5][0-9])?";
                    case STRING, ARRAY, SET, DICT, STRUCT, VARIANT ->
                        throw new IllegalArgumentException(type.toString());
                };
        return Sql.when(sql.of(Idiom.REGEX_MATCHES, text, sql.text(pattern)), sql.tryCast(text, type));
    }
}
