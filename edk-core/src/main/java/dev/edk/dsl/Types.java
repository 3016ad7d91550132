package dev.edk.dsl;

import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.Values;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

/** The types that need no {@link Schema}. */
public final class Types {
    public static final DataType<BooleanExpr, Boolean> BOOLEAN = scalar(Type.BOOLEAN, BooleanExpr::new, Boolean.class);
    public static final DataType<IntegerExpr, Long> INTEGER = scalar(Type.INTEGER, IntegerExpr::new, Long.class);
    /** The Integer type, for values held in a Java {@code int}. */
    public static final DataType<IntegerExpr, Integer> INT =
            new DataType<>(Type.INTEGER, INTEGER.model(), Map.of(), Integer::longValue, value -> {
                long number = (Long) value;
                if (number != (int) number) {
                    throw new BadValue(value.toString(), "does not fit an int");
                }
                return (int) number;
            });

    public static final DataType<FloatExpr, Double> FLOAT = scalar(Type.FLOAT, FloatExpr::new, Double.class);
    public static final DataType<StringExpr, String> STRING = scalar(Type.STRING, StringExpr::new, String.class);
    public static final DataType<DateExpr, LocalDate> DATE = scalar(Type.DATE, DateExpr::new, LocalDate.class);
    public static final DataType<DateTimeExpr, Instant> DATE_TIME =
            scalar(Type.DATE_TIME, DateTimeExpr::new, Instant.class);

    private Types() {}

    private static <E extends Expr<?>, T> DataType<E, T> scalar(
            Type type, Function<Node, E> expression, Class<T> java) {
        return new DataType<>(type, expression.apply(Calls.blank(type)), Map.of(), value -> value, java::cast);
    }

    public static DataType<DecimalExpr, BigDecimal> decimal(int precision, int scale) {
        return scalar(Caller.placing(() -> Type.decimal(precision, scale)), DecimalExpr::new, BigDecimal.class);
    }

    /** The String type, for values held in an enum. */
    public static <N extends Enum<N>> DataType<StringExpr, N> enumeration(Class<N> names) {
        return new DataType<>(
                Type.STRING,
                STRING.model(),
                Map.of(),
                Enum::name,
                value -> Arrays.stream(names.getEnumConstants())
                        .filter(name -> name.name().equals(value))
                        .findFirst()
                        .orElseThrow(
                                () -> new BadValue(value.toString(), "is not a constant of " + names.getSimpleName())));
    }

    public static <E extends Expr<?>, T> DataType<ArrayExpr<E>, List<T>> array(DataType<E, T> element) {
        Type type = Type.array(element.type());
        return new DataType<>(
                type,
                new ArrayExpr<>(Calls.blank(type), element.model()),
                element.headers(),
                list -> list.stream().map(element::encode).toList(),
                value -> Values.parts(value).stream().map(element::decode).toList());
    }

    public static <E extends Expr<?>, T> DataType<SetExpr<E>, Set<T>> set(DataType<E, T> element) {
        Type type = Type.set(element.type());
        return new DataType<>(
                type,
                new SetExpr<>(Calls.blank(type), element.model()),
                element.headers(),
                set -> set.stream().map(element::encode).toList(),
                value -> Collections.unmodifiableSet(new LinkedHashSet<>(
                        Values.parts(value).stream().map(element::decode).toList())));
    }

    public static <K extends Expr<?>, A, V extends Expr<?>, B> DataType<DictExpr<K, V>, Map<A, B>> dict(
            DataType<K, A> key, DataType<V, B> value) {
        Type type = Type.dict(key.type(), value.type());
        return new DataType<>(
                type,
                new DictExpr<>(Calls.blank(type), key.model(), value.model()),
                value.headers(),
                map -> map.entrySet().stream()
                        .map(entry -> Values.tuple(key.encode(entry.getKey()), value.encode(entry.getValue())))
                        .toList(),
                entries -> {
                    Map<A, B> map = new LinkedHashMap<>();
                    Values.parts(entries).stream()
                            .map(Values::parts)
                            .forEach(entry -> map.put(key.decode(entry.get(0)), value.decode(entry.get(1))));
                    return Collections.unmodifiableMap(map);
                });
    }
}
