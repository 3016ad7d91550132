package dev.edk.dsl;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.format.text.Form;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.JavaValues;
import dev.edk.internal.value.ScalarText;
import dev.edk.internal.value.Values;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

/** The types that need no {@link Schema}. */
public final class Types {
    /** True or false. */
    public static final DataType<BooleanExpr, Boolean> BOOLEAN = scalar(Type.BOOLEAN, BooleanExpr::new, Boolean.class);
    /** A whole number of 64 bits. */
    public static final DataType<IntegerExpr, Long> INTEGER = scalar(Type.INTEGER, IntegerExpr::new, Long.class);

    /** An IEEE double. */
    public static final DataType<FloatExpr, Double> FLOAT = scalar(Type.FLOAT, FloatExpr::new, Double.class);
    /** Text. */
    public static final DataType<StringExpr, String> STRING = scalar(Type.STRING, StringExpr::new, String.class);
    /** A day in the years 1 to 9999. */
    public static final DataType<DateExpr, LocalDate> DATE = scalar(Type.DATE, DateExpr::new, LocalDate.class);
    /** An instant, to the microsecond. */
    public static final DataType<DateTimeExpr, Instant> DATE_TIME =
            scalar(Type.DATE_TIME, DateTimeExpr::new, Instant.class);

    /** The Integer type, for values held in a Java {@code int}. */
    public static final DataType<IntegerExpr, Integer> INT =
            heldIn(INTEGER, "does not fit an int", Math::toIntExact).inForm(Form.Of.INT, List.of());

    /** The Integer type, for values held in a Java {@code short}. */
    public static final DataType<IntegerExpr, Short> SHORT = heldIn(
                    INTEGER, "does not fit a short", number -> Short.valueOf(number.toString()))
            .inForm(Form.Of.SHORT, List.of());

    /** The Float type, for values held in a Java {@code float}. They go by their digits, so 0.1f is 0.1, and come back as the nearest float. */
    public static final DataType<FloatExpr, Float> SINGLE = heldIn(FLOAT, "does not fit a float", number -> {
        float nearest = Float.parseFloat(ScalarText.print(number));
        return Optional.of(nearest)
                .filter(any -> Float.isFinite(nearest) || !Double.isFinite(number))
                .orElseThrow();
    });

    /** The String type, in lower case. */
    public static final DataType<StringExpr, java.util.UUID> UUID = heldIn(
                    STRING,
                    "is not a UUID",
                    text -> Optional.of(java.util.UUID.fromString(text))
                            .filter(id -> id.toString().equalsIgnoreCase(text))
                            .orElseThrow())
            .inForm(Form.Of.UUID, List.of());

    /** The String type, as in "09:30:00", which sorts by time. */
    public static final DataType<StringExpr, LocalTime> LOCAL_TIME =
            heldIn(STRING, "is not a time of day", LocalTime::parse).inForm(Form.Of.LOCAL_TIME, List.of());

    /** The Date type: the month's first day. */
    public static final DataType<DateExpr, YearMonth> YEAR_MONTH = heldIn(
                    DATE,
                    "is not the first day of a month",
                    day -> Optional.of(YearMonth.from(day))
                            .filter(any -> day.getDayOfMonth() == 1)
                            .orElseThrow())
            .inForm(Form.Of.YEAR_MONTH, List.of());

    /** The DateTime type. It keeps the instant, which comes back with the offset of UTC. */
    public static final DataType<DateTimeExpr, OffsetDateTime> OFFSET_DATE_TIME =
            heldIn(DATE_TIME, "", time -> time.atOffset(ZoneOffset.UTC));

    /** The DateTime type, as a clock in UTC shows it. So a template with another zone cannot have a source with it. */
    public static final DataType<DateTimeExpr, LocalDateTime> LOCAL_DATE_TIME = new DataType<>(
            Type.DATE_TIME,
            DATE_TIME.model(),
            Map.of(),
            JavaValues::plain,
            time -> LocalDateTime.ofInstant((Instant) time, ZoneOffset.UTC),
            null,
            true,
            Optional.empty());

    /** A Decimal of seconds, with nine places. */
    public static final DataType<DecimalExpr, Duration> DURATION = heldIn(
            scalar(JavaValues.SECONDS, DecimalExpr::new, BigDecimal.class),
            "does not fit a Duration",
            seconds -> Duration.ofSeconds(
                    seconds.toBigInteger().longValueExact(),
                    seconds.remainder(BigDecimal.ONE).movePointRight(9).longValueExact()));

    private Types() {}

    /** A type for values of another Java class. {@code otherwise} is said of a value that the conversion throws on. */
    private static <E extends Expr<?>, P, T> DataType<E, T> heldIn(
            DataType<E, P> plain, String otherwise, Function<P, T> conversion) {
        return new DataType<>(
                plain.type(),
                plain.model(),
                Map.of(),
                JavaValues::plain,
                value -> {
                    try {
                        return conversion.apply(requireNonNull(plain.decode(value)));
                    } catch (ArithmeticException
                            | IllegalArgumentException
                            | DateTimeException
                            | NoSuchElementException e) {
                        throw new BadValue(ScalarText.print(value), otherwise);
                    }
                },
                List.of());
    }

    /** The nullable form of a type, for values held in an {@link Optional}. */
    public static <E extends Expr<?>, T> DataType<E, Optional<T>> optional(DataType<E, T> value) {
        return new DataType<>(
                value.type().orNull(),
                value.model(),
                value.annotations(),
                optional -> value.encode(optional.orElse(null)),
                plain -> Optional.ofNullable(value.decode(plain)),
                Optional.empty(),
                value.hasLocalTimes(),
                value.form());
    }

    private static <E extends Expr<?>, T> DataType<E, T> scalar(
            Type type, Function<Node, E> expression, Class<T> java) {
        return new DataType<>(
                type, expression.apply(Calls.blank(type)), Map.of(), value -> value, java::cast, List.of());
    }

    /** An exact number of so many digits in all, up to 38, and so many after the point. */
    public static DataType<DecimalExpr, BigDecimal> decimal(int precision, int scale) {
        return scalar(Caller.placing(() -> Type.decimal(precision, scale)), DecimalExpr::new, BigDecimal.class);
    }

    /** The String type, for values held in an enum. */
    public static <N extends Enum<N>> DataType<StringExpr, N> enumeration(Class<N> names) {
        return heldIn(STRING, "is not a constant of " + names.getSimpleName(), name -> Enum.valueOf(names, name))
                .inForm(
                        Form.Of.ENUM,
                        Stream.of(names.getEnumConstants()).map(Enum::name).toList());
    }

    /** Elements in an order. */
    public static <E extends Expr<?>, T> DataType<ArrayExpr<E>, List<T>> array(DataType<E, T> element) {
        Type type = Type.array(element.type());
        return new DataType<>(
                type,
                new ArrayExpr<>(Calls.blank(type), element.model()),
                element.annotations(),
                list -> list.stream().map(element::encode).toList(),
                value -> Values.parts(value).stream().map(element::decode).toList(),
                List.of(element));
    }

    /** Different elements, kept sorted. */
    public static <E extends Expr<?>, T> DataType<SetExpr<E>, Set<T>> set(DataType<E, T> element) {
        Type type = Type.set(element.type());
        return new DataType<>(
                type,
                new SetExpr<>(Calls.blank(type), element.model()),
                element.annotations(),
                set -> set.stream().map(element::encode).toList(),
                value -> Collections.unmodifiableSet(new LinkedHashSet<>(
                        Values.parts(value).stream().map(element::decode).toList())),
                List.of(element));
    }

    /** Values under different keys, kept sorted by key. */
    public static <K extends Expr<?>, A, V extends Expr<?>, B> DataType<DictExpr<K, V>, Map<A, B>> dict(
            DataType<K, A> key, DataType<V, B> value) {
        Type type = Type.dict(key.type(), value.type());
        return new DataType<>(
                type,
                new DictExpr<>(Calls.blank(type), key.model(), value.model()),
                value.annotations(),
                map -> map.entrySet().stream()
                        .map(entry -> Values.tuple(key.encode(entry.getKey()), value.encode(entry.getValue())))
                        .toList(),
                entries -> {
                    Map<A, B> map = new LinkedHashMap<>();
                    Values.parts(entries).stream()
                            .map(Values::parts)
                            .forEach(entry -> map.put(key.decode(entry.get(0)), value.decode(entry.get(1))));
                    return Collections.unmodifiableMap(map);
                },
                List.of(key, value));
    }
}
