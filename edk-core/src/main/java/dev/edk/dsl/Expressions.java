package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.function.scalar.CollectionFunction;
import dev.edk.internal.function.scalar.CustomFunction;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.function.scalar.TextFunction;
import dev.edk.internal.function.scalar.TimeFunction;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.source.clock.ImmutableClockSource;
import dev.edk.internal.value.Lists;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.temporal.TemporalUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Constants, conditionals and constructors, and the {@link Extremes}. */
public final class Expressions extends Extremes {
    private Expressions() {}

    /** A constant, here a Boolean. Most methods also take the plain value. */
    public static BooleanExpr Const(boolean value) {
        return new BooleanExpr(Calls.node(value));
    }

    /** An Integer constant. */
    public static IntegerExpr Const(long value) {
        return new IntegerExpr(Calls.node(value));
    }

    /** A Float constant. */
    public static FloatExpr Const(double value) {
        return new FloatExpr(Calls.node(value));
    }

    /** A Decimal constant, of the value's own scale. */
    public static DecimalExpr Const(BigDecimal value) {
        return new DecimalExpr(Calls.node(value));
    }

    /** A String constant. */
    public static StringExpr Const(String value) {
        return new StringExpr(Calls.node(value));
    }

    /** A Date constant. */
    public static DateExpr Const(LocalDate value) {
        return new DateExpr(Calls.node(value));
    }

    /** A DateTime constant. */
    public static DateTimeExpr Const(Instant value) {
        return new DateTimeExpr(Calls.node(value));
    }

    /** A constant of any type, a record or a collection too. */
    public static <E extends Expr<?>, T> E Const(DataType<E, T> type, T value) {
        return type.expression(Caller.placing(() -> Nodes.literal(type.type(), type.encode(value))));
    }

    /** The null of a type. */
    public static <E extends Expr<?>> E Null(DataType<E, ?> type) {
        return type.expression(Nodes.literal(type.type().orNull(), null));
    }

    /** The second operand where the condition is true, and the third where it is false. Null where the condition is null. Only the chosen branch is evaluated. */
    public static <S extends Expr<S>, E extends Expr<S>> E IfElse(BooleanExpr condition, E then, E otherwise) {
        return Calls.like(then, Calls.call(LogicFunction.IF_ELSE, condition, then, otherwise));
    }

    /** As {@link #IfElse(BooleanExpr, Expr, Expr)}, between two texts. */
    public static StringExpr IfElse(BooleanExpr condition, String then, String otherwise) {
        return IfElse(condition, Const(then), Const(otherwise));
    }

    /** As {@link #IfElse(BooleanExpr, Expr, Expr)}, between two whole numbers. */
    public static IntegerExpr IfElse(BooleanExpr condition, long then, long otherwise) {
        return IfElse(condition, Const(then), Const(otherwise));
    }

    /** As {@link #IfElse(BooleanExpr, Expr, Expr)}, between two Floats. */
    public static FloatExpr IfElse(BooleanExpr condition, double then, double otherwise) {
        return IfElse(condition, Const(then), Const(otherwise));
    }

    /** As {@link #IfElse(BooleanExpr, Expr, Expr)}, between two Decimals. */
    public static DecimalExpr IfElse(BooleanExpr condition, BigDecimal then, BigDecimal otherwise) {
        return IfElse(condition, Const(then), Const(otherwise));
    }

    /** As {@link #IfElse(BooleanExpr, Expr, Expr)}, between two dates. */
    public static DateExpr IfElse(BooleanExpr condition, LocalDate then, LocalDate otherwise) {
        return IfElse(condition, Const(then), Const(otherwise));
    }

    /** As {@link #IfElse(BooleanExpr, Expr, Expr)}, between two Booleans. */
    public static BooleanExpr IfElse(BooleanExpr condition, boolean then, boolean otherwise) {
        return IfElse(condition, Const(then), Const(otherwise));
    }

    /** As {@link #IfElse(BooleanExpr, Expr, Expr)}, with a literal where it is false. */
    public static <S extends ScalarExpr<S, L>, L> S IfElse(BooleanExpr condition, S then, L otherwise) {
        return IfElse(condition, then, then.literal(otherwise));
    }

    /** As {@link #IfElse(BooleanExpr, Expr, Expr)}, with a literal where it is true. */
    public static <S extends ScalarExpr<S, L>, L> S IfElse(BooleanExpr condition, L then, S otherwise) {
        return IfElse(condition, otherwise.literal(then), otherwise);
    }

    /** As {@link #IfElse(BooleanExpr, Expr, Expr)}, with a whole number where it is false. */
    public static <N extends NumberExpr<N, ?>> N IfElse(BooleanExpr condition, N then, long otherwise) {
        return IfElse(condition, then, then.alike(otherwise));
    }

    /** As {@link #IfElse(BooleanExpr, Expr, Expr)}, with a whole number where it is true. */
    public static <N extends NumberExpr<N, ?>> N IfElse(BooleanExpr condition, long then, N otherwise) {
        return IfElse(condition, otherwise.alike(then), otherwise);
    }

    /** Starts a chain of conditions, of which the first that is true decides. A null condition is passed over. */
    public static <S extends Expr<S>> Choice<S> When(BooleanExpr condition, S then) {
        return new Choice<S>(List.of()).when(condition, then);
    }

    /** Starts a chain whose further values may be literals. */
    public static <S extends ScalarExpr<S, L>, L> Choice.OfScalars<S, L> When(BooleanExpr condition, S then) {
        return new Choice.OfScalars<S, L>(List.of()).when(condition, then);
    }

    /** Starts a chain whose further values may be whole numbers too. */
    public static <N extends NumberExpr<N, L>, L> Choice.OfNumbers<N, L> When(BooleanExpr condition, N then) {
        return new Choice.OfNumbers<N, L>(List.of()).when(condition, then);
    }

    /** Starts a chain of Integers, which a Decimal or a Float widens. */
    public static Choice.OfIntegers When(BooleanExpr condition, IntegerExpr then) {
        return new Choice.OfIntegers(List.of()).when(condition, then);
    }

    /** Starts a chain with a literal. */
    public static Choice.OfIntegers When(BooleanExpr condition, long then) {
        return When(condition, Const(then));
    }

    /** Starts a chain with a literal. */
    public static Choice.OfNumbers<FloatExpr, Double> When(BooleanExpr condition, double then) {
        return When(condition, Const(then));
    }

    /** Starts a chain with a literal. */
    public static Choice.OfNumbers<DecimalExpr, BigDecimal> When(BooleanExpr condition, BigDecimal then) {
        return When(condition, Const(then));
    }

    /** Starts a chain with a literal. */
    public static Choice.OfScalars<StringExpr, String> When(BooleanExpr condition, String then) {
        return When(condition, Const(then));
    }

    /** Starts a chain with a literal. */
    public static Choice.OfScalars<BooleanExpr, Boolean> When(BooleanExpr condition, boolean then) {
        return When(condition, Const(then));
    }

    /** Starts a chain with a literal. */
    public static Choice.OfScalars<DateExpr, LocalDate> When(BooleanExpr condition, LocalDate then) {
        return When(condition, Const(then));
    }

    /** Starts a chain with a literal. */
    public static Choice.OfScalars<DateTimeExpr, Instant> When(BooleanExpr condition, Instant then) {
        return When(condition, Const(then));
    }

    /** The first value that is not null. */
    @SafeVarargs
    public static <S extends Expr<S>, E extends Expr<S>> E Coalesce(E first, E... others) {
        Node chosen = first.node();
        for (E other : others) {
            chosen = Calls.call(LogicFunction.OR_ELSE, chosen, other);
        }
        return Calls.like(first, chosen);
    }

    /** The value, or a literal where it is null. */
    public static <S extends ScalarExpr<S, L>, L> S Coalesce(S value, L fallback) {
        return value.orElse(fallback);
    }

    /** The number, or a whole number where it is null. */
    public static <N extends NumberExpr<N, ?>> N Coalesce(N value, long fallback) {
        return value.orElse(fallback);
    }

    /** The first of two values that is not null, or else a literal. */
    public static <S extends ScalarExpr<S, L>, L> S Coalesce(S first, S second, L fallback) {
        return first.orElse(second).orElse(fallback);
    }

    /** The first of two numbers that is not null, or else a whole number. */
    public static <N extends NumberExpr<N, ?>> N Coalesce(N first, N second, long fallback) {
        return first.orElse(second).orElse(fallback);
    }

    /** Expressions and plain values as text, one after another. It is null if a part is, except in a check's message, which prints "null". */
    public static StringExpr StringJoin(Object... parts) {
        return Calls.string(
                TextFunction.STRING_JOIN,
                Arrays.stream(parts)
                        .map(part -> Calls.untyped(Calls.node(part)).toText())
                        .toArray());
    }

    /** The author's own function of a value, or of a row of several. It is null where the value is. */
    public static <I extends Expr<?>, O extends Expr<?>> O Apply(ScalarFunction<I, ?, O, ?> function, I value) {
        Node code = Calls.custom(function, value, function.output().type(), false, List.of());
        return function.output().expression(Calls.call(CustomFunction.APPLY, value, code));
    }

    /**
     * A surrogate key: 32 hexadecimal digits that depend only on the values and their order, on every engine and in every version. It is
     * never null, and a null differs from empty text.
     */
    public static StringExpr Hash(ScalarExpr<?, ?> first, ScalarExpr<?, ?>... others) {
        return Calls.string(TextFunction.HASH, Calls.prepend(first, Arrays.stream(others)));
    }

    /** An array of the operands, in order. */
    @SafeVarargs
    public static <S extends Expr<S>, E extends Expr<S>> ArrayExpr<E> ArrayOf(E first, E... others) {
        List<E> elements = new ArrayList<>(List.of(first));
        for (E other : others) {
            elements.add(other);
        }
        return new ArrayExpr<>(Calls.call(CollectionFunction.ARRAY_OF, elements.toArray()), first);
    }

    /** An array of texts. */
    public static ArrayExpr<StringExpr> ArrayOf(String first, String... others) {
        return new ArrayExpr<>(
                Calls.call(CollectionFunction.ARRAY_OF, Calls.prepend(first, Arrays.stream(others))), Const(first));
    }

    /** An array of whole numbers. */
    public static ArrayExpr<IntegerExpr> ArrayOf(long first, long... others) {
        return new ArrayExpr<>(
                Calls.call(
                        CollectionFunction.ARRAY_OF,
                        Calls.prepend(first, Arrays.stream(others).boxed())),
                Const(first));
    }

    /** The integers from one to another, both included; none if they are out of order. More than ten million fail the deploy. */
    public static ArrayExpr<IntegerExpr> IntegersBetween(IntegerExpr first, IntegerExpr last) {
        return new ArrayExpr<>(Calls.call(CollectionFunction.INTEGERS_BETWEEN, first, last), first);
    }

    /** As {@link #IntegersBetween(IntegerExpr, IntegerExpr)}, from a fixed number. */
    public static ArrayExpr<IntegerExpr> IntegersBetween(long first, IntegerExpr last) {
        return IntegersBetween(Const(first), last);
    }

    /**
     * The key that dbt_utils.generate_surrogate_key gives for these values, so that keys which others have stored survive a
     * move. Floats and times are refused, since warehouses print them differently. For a new key use {@link #Hash}: here
     * "a-" with "b" is the same as "a" with "-b".
     */
    public static StringExpr DbtSurrogateKey(ScalarExpr<?, ?> first, ScalarExpr<?, ?>... others) {
        List<ScalarExpr<?, ?>> values = Lists.concat(List.of(first), List.of(others));
        List<Object> parts = new ArrayList<>();
        for (ScalarExpr<?, ?> value : values) {
            if (value instanceof FloatExpr || value instanceof DateTimeExpr) {
                throw Caller.error(
                        Code.TYPE_MISMATCH,
                        "Warehouses print " + value + ", a "
                                + value.node().type().kind().label() + ", in different ways.",
                        "Pass the text that yours gave, as in time.format(\"yyyy-MM-dd HH:mm:ss\").");
            }
            Collections.addAll(parts, "-", value.toText().orElse("_dbt_utils_surrogate_key_null_"));
        }
        return StringJoin(parts.subList(1, parts.size()).toArray()).md5().written("DbtSurrogateKey", values.toArray());
    }

    /** The date of a year, a month and a day. One that does not exist fails the deploy. */
    public static DateExpr DateOf(IntegerExpr year, IntegerExpr month, IntegerExpr day) {
        return Calls.date(TimeFunction.DATE_OF, year, month, day);
    }

    /** As {@link #DateOf(IntegerExpr, IntegerExpr, IntegerExpr)}, on a fixed day of the month. */
    public static DateExpr DateOf(IntegerExpr year, IntegerExpr month, int day) {
        return DateOf(year, month, Const(day));
    }

    /** As {@link #DateOf(IntegerExpr, IntegerExpr, IntegerExpr)}, on a fixed day of the year. */
    public static DateExpr DateOf(IntegerExpr year, int month, int day) {
        return DateOf(year, Const(month), day);
    }

    /** The first day of each day, {@linkplain Weeks week}, month, quarter or year from that of one date to that of another. */
    public static ArrayExpr<DateExpr> DatesBetween(DateExpr first, DateExpr last, TemporalUnit period) {
        return new ArrayExpr<>(Calls.call(TimeFunction.DATES_BETWEEN, first, last, Calls.period(period)), first);
    }

    /** As {@link #DatesBetween(DateExpr, DateExpr, TemporalUnit)}, to a fixed date. */
    public static ArrayExpr<DateExpr> DatesBetween(DateExpr first, LocalDate last, TemporalUnit period) {
        return DatesBetween(first, Const(last), period);
    }

    /** The time of the command, or that of {@code --now}. It is the stream {@code Clock.Now}, so each command computes its readers again. */
    public static DateTimeExpr Now() {
        return new DateTimeExpr(clock("Now", "The time of the last command", Optional.empty()));
    }

    /** The date of {@link #Now} in the template's zone. It is the stream {@code Clock.Today}, whose readers are computed again once a day. */
    public static DateExpr Today() {
        return new DateExpr(clock("Today", "The date of the last command", Optional.of(ZoneOffset.UTC.getId())));
    }

    private static Node clock(String name, String description, Optional<String> zone) {
        return new Binder.Read(
                StreamDraft.source(ImmutableClockSource.of(StreamDefinition.CLOCK + name, Location.UNKNOWN, zone)
                        .withDescriptions(Map.of(StreamDefinition.ITSELF, description))));
    }

    /** The instant so many microseconds after 1970-01-01T00:00Z. */
    public static DateTimeExpr FromEpochMicros(IntegerExpr micros) {
        return Calls.dateTime(TimeFunction.FROM_EPOCH_MICROS, micros);
    }

    /** The key of a collection's row, as in {@code Key(f, IntegerExpr.class)}. A compound key is a {@code Row}. */
    public static <K extends Expr<?>> K Key(Row row, Class<K> expected) {
        return keyAs(Calls.untyped(row.rowKey()), expected);
    }

    static <K extends Expr<?>> K keyAs(Expr<?> key, Class<K> expected) {
        if (!expected.isInstance(key)) {
            throw Caller.error(
                    Code.TYPE_MISMATCH,
                    "The key is " + key.node().type() + ", which is no " + expected.getSimpleName() + ".");
        }
        return expected.cast(key);
    }

    /** The path, within its folder, of the file that a row of a {@code files} or {@code external} source came from. */
    public static StringExpr FileOf(Row row) {
        if (!row.rowKey().type().required().equals(StreamDefinition.FILE_AND_ROW)) {
            throw Caller.error(
                    Code.TYPE_MISMATCH,
                    "This row's key is " + row.rowKey().type() + ", which names no file.",
                    "Take FileOf(row) from a `files` source, before any step that changes the key.");
        }
        return new StringExpr(Nodes.get(row.rowKey(), "file"));
    }
}
