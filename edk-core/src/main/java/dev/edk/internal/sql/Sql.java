package dev.edk.internal.sql;

import dev.edk.internal.value.Lists;
import dev.edk.internal.value.ScalarText;
import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.KeyPart;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Writes SQL fragments in a dialect. Each fragment is safe to use as an operand without parentheses. Not thread-safe. */
public final class Sql {
    private static final int LONGEST_REPEATED = 200;

    private final Dialect dialect;
    private int serial;

    public Sql(Dialect dialect) {
        this.dialect = dialect;
    }

    public String name(String name) {
        return dialect.quoting().name(name);
    }

    public String text(String text) {
        return dialect.quoting().text(text);
    }

    /** The name of a lambda's parameter, which no column and no other parameter has. */
    public String fresh(String stem) {
        return "_" + stem + ++serial;
    }

    public boolean has(Idiom idiom) {
        return dialect.template(idiom).isPresent();
    }

    public String of(Idiom idiom, Object... arguments) {
        return fill(dialect.template(idiom).orElseThrow(), arguments);
    }

    /** Puts arguments in place of $0 to $9, in one pass, so that what they hold is never read as a placeholder. */
    public static String fill(String template, Object... arguments) {
        StringBuilder out = new StringBuilder();
        for (int i = 0; i < template.length(); i++) {
            char c = template.charAt(i);
            if (c == '$' && i + 1 < template.length() && Character.isDigit(template.charAt(i + 1))) {
                out.append(arguments[template.charAt(++i) - '0']);
            } else {
                out.append(c);
            }
        }
        return out.toString();
    }

    public static String list(Collection<?> items) {
        return list(items, Object::toString);
    }

    public static <T> String list(Collection<T> items, Function<T, String> sql) {
        return items.stream().map(sql).collect(Collectors.joining(", "));
    }

    public static String coalesce(Object... values) {
        return "coalesce(" + list(List.of(values)) + ")";
    }

    /** Joins conditions with AND or OR as a balanced tree, since engines limit depth. */
    public static String chain(String operator, List<String> operands) {
        if (operands.size() <= 1) {
            return operands.isEmpty() ? Boolean.toString(operator.equals("AND")) : operands.get(0);
        }
        int half = operands.size() / 2;
        return "(" + chain(operator, operands.subList(0, half)) + " " + operator + " "
                + chain(operator, operands.subList(half, operands.size())) + ")";
    }

    public static <T> String chain(String operator, List<T> items, Function<T, String> operand) {
        return chain(operator, items.stream().map(operand).toList());
    }

    public static String when(Object condition, Object then) {
        return fill("CASE WHEN $0 THEN $1 END", condition, then);
    }

    public static String when(Object condition, Object then, Object otherwise) {
        return fill("CASE WHEN $0 THEN $1 ELSE $2 END", condition, then, otherwise);
    }

    /**
     * Whether values of a type take 128 bits. DuckDB compares two columns of those rightly as a condition, or with IS DISTINCT FROM, but
     * gives arbitrary results for {@code a < b} or {@code a = b} as a value.
     */
    public static boolean isWide(Type type) {
        return type.kind() == Kind.DECIMAL && type.precision() > 18;
    }

    /** Equality that treats null as a value. */
    public static String same(Term a, Term b) {
        return "(" + a
                + (a.type().nullable() || b.type().nullable() || isWide(a.type()) ? " IS NOT DISTINCT FROM " : " = ")
                + b + ")";
    }

    public String helper(Helper helper, Object... arguments) {
        return of(Idiom.HELPER, helper.sqlName(), list(List.of(arguments)));
    }

    /** Calls a helper and casts the text that it returns. */
    public String helperAs(Type result, Helper helper, Object... arguments) {
        return cast(helper(helper, arguments), result);
    }

    /** The integers from 0 up to a count, which must be above zero. */
    public Term range(Object count) {
        return new Term(of(Idiom.LIST_RANGE, count), Type.array(Type.INTEGER));
    }

    public String type(Type type) {
        if (Stored.fieldless(type)) {
            return dialect.scalarType(Type.BOOLEAN);
        }
        if (!type.kind().nested()) {
            return dialect.scalarType(type);
        }
        if (type.kind().sequence()) {
            return dialect.listType(type(type.element()));
        }
        List<Field> fields = Stored.fields(type);
        return dialect.structType(
                fields.stream().map(field -> name(field.name())).toList(),
                fields.stream().map(field -> type(field.type())).toList());
    }

    public String cast(Object value, Type type) {
        return "CAST(" + value + " AS " + type(type) + ")";
    }

    public String tryCast(Object value, Type type) {
        return "TRY_CAST(" + value + " AS " + type(type) + ")";
    }

    /** The same value in a type that holds it. */
    public Term widen(Term value, Type type) {
        return new Term(
                type(value.type()).equals(type(type)) ? value.sql() : cast(value, type),
                type.required().orNullIf(value.type().nullable()));
    }

    public String literal(Type type, @Nullable Object value) {
        if (value == null) {
            return cast("NULL", type);
        }
        if (Stored.fieldless(type)) {
            return "true";
        }
        return switch (type.kind()) {
            case BOOLEAN -> value.toString();
            case STRING -> text((String) value);
            case INTEGER -> cast(value, type);
            case FLOAT -> floatLiteral(ScalarText.print(value));
            case DECIMAL, DATE -> cast(text(ScalarText.print(value)), type);
            case DATE_TIME -> of(Idiom.FROM_MICROS, integer(Values.micros((Instant) value)));
            case ARRAY, SET, DICT ->
                cast(of(Idiom.LIST, list(Values.parts(value), each -> literal(type.element(), each))), type);
            case STRUCT, VARIANT ->
                struct(
                        type,
                        Lists.zip(
                                Stored.fields(type),
                                Stored.values(type, value),
                                (field, part) -> literal(field.type(), part)));
        };
    }

    /** A number with an exponent is a float to every engine, and needs no cast for its planner to fold. */
    private String floatLiteral(String digits) {
        return Character.isDigit(digits.charAt(0))
                ? digits + (digits.contains("e") ? "" : "e0")
                : cast(text(digits), Type.FLOAT);
    }

    public String integer(long value) {
        return literal(Type.INTEGER, value);
    }

    public String real(double value) {
        return literal(Type.FLOAT, value);
    }

    /** Turns -0.0 into 0.0, so that no result can tell them apart. */
    public Term oneZero(Term value) {
        return value.is(Kind.FLOAT) ? value.with("(" + value + " + " + real(0) + ")") : value;
    }

    public String finite(Object value) {
        return "(abs(" + value + ") < " + real(Double.POSITIVE_INFINITY) + ")";
    }

    /** A struct or a variant from the values of its stored fields. */
    public String struct(Type type, List<?> values) {
        return values.isEmpty()
                ? "true"
                : dialect.struct(
                        Stored.fields(type).stream().map(Field::name).toList(),
                        values.stream().map(Object::toString).toList());
    }

    /** A struct of fields f0, f1 and so on. */
    public Term tuple(List<Term> parts) {
        Type type = Type.struct(IntStream.range(0, parts.size())
                .mapToObj(i -> new Field("f" + i, parts.get(i).type()))
                .toList());
        return new Term(struct(type, parts), type);
    }

    /** A stored field of a struct or a variant. */
    public Term field(Term struct, String field) {
        Type type = Stored.fields(struct.type()).stream()
                .filter(each -> each.name().equals(field))
                .findFirst()
                .orElseThrow()
                .type();
        return new Term(
                "(" + struct + ")." + name(field), type.orNullIf(struct.type().nullable()));
    }

    private Term follow(Term whole, String step) {
        return KeyPart.input(whole.type(), step)
                .map(label -> {
                    Term mark = field(whole, whole.type().names().get(0));
                    Term key = field(whole, "key");
                    Term own = key.is(Kind.VARIANT) && key.type().names().contains(label)
                            ? field(key, Stored.caseField(label))
                            : key;
                    return new Term(
                            when(mark + " = " + literal(mark.type(), KeyPart.mark(whole.type(), label)), own),
                            own.type().orNull());
                })
                .orElseGet(() -> field(whole, step));
    }

    public Term part(Term key, KeyPart part) {
        List<Term> values = part.paths().stream()
                .map(path -> path.stream().reduce(key, this::follow, (a, b) -> b))
                .map(value -> widen(value, part.type()))
                .toList();
        return new Term(values.size() == 1 ? values.get(0).sql() : "coalesce(" + list(values) + ")", part.type());
    }

    /** Applies a list function whose lambda takes an element. */
    public String each(Idiom idiom, Term list, Function<Term, Object> body) {
        String element = fresh("x");
        return of(
                idiom,
                list,
                of(
                        Idiom.LAMBDA,
                        element,
                        body.apply(new Term(element, list.type().element()))));
    }

    /** Applies a list function whose lambda takes an element and its index from 0. */
    public String eachIndexed(Idiom idiom, Term list, BiFunction<Term, String, Object> body) {
        String element = fresh("x");
        String index = fresh("i");
        return of(
                idiom,
                list,
                of(
                        Idiom.LAMBDA_OF_TWO,
                        element,
                        index,
                        body.apply(new Term(element, list.type().element()), of(Idiom.LAMBDA_INDEX, index))));
    }

    /** Lets a body use a value many times. A long one is bound by a lambda, which keeps nested SQL linear in size and branches lazy. */
    public String let(Term value, Function<Term, String> body) {
        return value.sql().length() <= LONGEST_REPEATED ? body.apply(value) : letOnce(value, body);
    }

    /** As {@link #let}, but always bound by a lambda, for a value that is expensive however short its SQL. */
    public String letOnce(Term value, Function<Term, String> body) {
        return of(
                Idiom.LIST_ELEMENT,
                each(Idiom.LIST_MAP, new Term(of(Idiom.LIST, value), Type.array(value.type())), body::apply),
                0);
    }

    public String let(List<Term> values, Function<List<Term>, String> body) {
        return let(values, List.of(), body);
    }

    private String let(List<Term> values, List<Term> bound, Function<List<Term>, String> body) {
        return bound.size() == values.size()
                ? body.apply(bound)
                : let(values.get(bound.size()), next -> let(values, Lists.append(bound, next), body));
    }

    /** Null where any of the values is null, and the body only where none is. */
    public static String unlessNull(List<Term> values, String body) {
        List<String> present = values.stream()
                .filter(value -> value.type().nullable())
                .map(value -> value + " IS NOT NULL")
                .toList();
        return present.isEmpty() ? body : when(chain("AND", present), body);
    }

    /** As {@link #let}, but null for a null value, for which the body is not evaluated. */
    public String letNonNull(Term value, Function<Term, String> body) {
        return let(value, bound -> unlessNull(List.of(bound), body.apply(bound)));
    }

    public boolean sortsNatively(Type type) {
        return dialect.sortsInnerNullsLast() || !type.holds(inner -> inner.nullable());
    }

    /** A stand-in that the engine sorts in the order of {@link Values#compare}. It is null where the value is. */
    public String sortKey(Term value) {
        if (sortsNatively(value.type())) {
            return value.sql();
        }
        return letNonNull(
                value,
                whole -> whole.type().kind().sequence()
                        ? each(Idiom.LIST_MAP, whole, this::innerSortKey)
                        : untyped(Stored.fields(whole.type()).stream()
                                .map(field -> innerSortKey(field(whole.required(), field.name())))
                                .toList()));
    }

    /** As {@link #sortKey}, for use inside a struct or a list. */
    public String innerSortKey(Term value) {
        return dialect.sortsInnerNullsLast() || !value.type().nullable()
                ? sortKey(value)
                : let(value, bound -> untyped(List.of("(" + bound + " IS NULL)", sortKey(bound))));
    }

    /** A struct of fields f0, f1 and so on, whose types only the engine knows. */
    public String untyped(List<String> parts) {
        return dialect.struct(
                IntStream.range(0, parts.size()).mapToObj(i -> "f" + i).toList(), parts);
    }

    public String ascending(Term value) {
        return sortKey(value) + " ASC NULLS LAST";
    }

    public String descending(Term value) {
        return sortKey(value) + " DESC NULLS LAST";
    }

    public String orderTerm(Term value, boolean descending) {
        return descending ? descending(value) : ascending(value);
    }

    /** Sorts a list in the order of {@link Values#compare}. */
    public String sorted(Term list) {
        return sortsNatively(list.type().element()) ? of(Idiom.LIST_SORT, list) : sortedBy(list, element -> element);
    }

    /** A collected list, sorted, or an empty one for none. */
    public String sortedOrEmpty(Term list) {
        return orEmpty(sorted(list.orNull()), list.type());
    }

    public String orEmpty(String list, Type type) {
        return coalesce(cast(list, type), literal(type, List.of()));
    }

    /** A list in the order of a key, ties keeping their places. */
    public String sortedBy(Term list, UnaryOperator<Term> key) {
        String decorated = eachIndexed(
                Idiom.LIST_MAP,
                list,
                (element, index) -> untyped(List.of(innerSortKey(key.apply(element)), index, element.sql())));
        return each(Idiom.LIST_MAP, list.with(of(Idiom.LIST_SORT, decorated)), entry -> entry + ".f2");
    }

    /** The query of some columns, without any rows. */
    public String noRows(List<Field> columns) {
        return "SELECT " + list(columns, column -> literal(column.type(), null) + " AS " + name(column.name()))
                + " WHERE false";
    }
}
