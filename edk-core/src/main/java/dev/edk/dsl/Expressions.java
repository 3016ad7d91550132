package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.internal.function.scalar.CollectionFunction;
import dev.edk.internal.function.scalar.CustomFunction;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.function.scalar.TextFunction;
import dev.edk.internal.function.scalar.TimeFunction;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Constants, conditionals and constructors. */
public final class Expressions {
    private Expressions() {}

    public static BooleanExpr Const(boolean value) {
        return new BooleanExpr(Calls.node(value));
    }

    public static IntegerExpr Const(long value) {
        return new IntegerExpr(Calls.node(value));
    }

    public static FloatExpr Const(double value) {
        return new FloatExpr(Calls.node(value));
    }

    public static DecimalExpr Const(BigDecimal value) {
        return new DecimalExpr(Calls.node(value));
    }

    public static StringExpr Const(String value) {
        return new StringExpr(Calls.node(value));
    }

    public static DateExpr Const(LocalDate value) {
        return new DateExpr(Calls.node(value));
    }

    public static DateTimeExpr Const(Instant value) {
        return new DateTimeExpr(Calls.node(value));
    }

    /** A constant of any type, a record or a collection too. */
    public static <E extends Expr<?>, T> E Const(DataType<E, T> type, T value) {
        return type.expression(Caller.placing(() -> Nodes.literal(type.type(), type.encode(value))));
    }

    public static <E extends Expr<?>> E Null(DataType<E, ?> type) {
        return type.expression(Nodes.literal(type.type().orNull(), null));
    }

    /** Null where the condition is null. Only the chosen branch is evaluated. */
    public static <S extends Expr<S>, E extends Expr<S>> E IfElse(BooleanExpr condition, E then, E otherwise) {
        return Calls.like(then, Calls.call(LogicFunction.IF_ELSE, condition, then, otherwise));
    }

    public static StringExpr IfElse(BooleanExpr condition, String then, String otherwise) {
        return IfElse(condition, Const(then), Const(otherwise));
    }

    public static IntegerExpr IfElse(BooleanExpr condition, long then, long otherwise) {
        return IfElse(condition, Const(then), Const(otherwise));
    }

    /** Starts a chain of conditions, of which the first that is true decides. A null condition is passed over. */
    public static <S extends Expr<S>> Choice<S> When(BooleanExpr condition, S then) {
        return new Choice<S>(otherwise -> otherwise).when(condition, then);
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

    /** The value that sorts first. A nullable operand is refused: choose {@link #LeastSkippingNulls} or {@link #LeastOrNull}. */
    public static <S extends ScalarExpr<S, ?>> S Least(S first, S second) {
        return first.on(Calls.call(LogicFunction.LEAST, first, second));
    }

    /** Null only if both are, as in SQL. */
    public static <S extends ScalarExpr<S, ?>> S LeastSkippingNulls(S first, S second) {
        return first.on(Calls.call(LogicFunction.LEAST_SKIPPING_NULLS, first, second));
    }

    /** Null if either is null. */
    public static <S extends ScalarExpr<S, ?>> S LeastOrNull(S first, S second) {
        return first.on(Calls.call(LogicFunction.LEAST_OR_NULL, first, second));
    }

    /** The value that sorts last. A nullable operand is refused: choose {@link #GreatestSkippingNulls} or {@link #GreatestOrNull}. */
    public static <S extends ScalarExpr<S, ?>> S Greatest(S first, S second) {
        return first.on(Calls.call(LogicFunction.GREATEST, first, second));
    }

    /** Null only if both are, as in SQL. */
    public static <S extends ScalarExpr<S, ?>> S GreatestSkippingNulls(S first, S second) {
        return first.on(Calls.call(LogicFunction.GREATEST_SKIPPING_NULLS, first, second));
    }

    /** Null if either is null. */
    public static <S extends ScalarExpr<S, ?>> S GreatestOrNull(S first, S second) {
        return first.on(Calls.call(LogicFunction.GREATEST_OR_NULL, first, second));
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

    @SafeVarargs
    public static <S extends Expr<S>, E extends Expr<S>> ArrayExpr<E> ArrayOf(E first, E... others) {
        List<E> elements = new ArrayList<>(List.of(first));
        for (E other : others) {
            elements.add(other);
        }
        return new ArrayExpr<>(Calls.call(CollectionFunction.ARRAY_OF, elements.toArray()), first);
    }

    /** A date that does not exist fails the deploy. */
    public static DateExpr DateOf(IntegerExpr year, IntegerExpr month, IntegerExpr day) {
        return Calls.date(TimeFunction.DATE_OF, year, month, day);
    }

    /** The first day of each day, week or month from that of one date to that of another. Weeks start on Monday. */
    public static ArrayExpr<DateExpr> DatesBetween(DateExpr first, DateExpr last, ChronoUnit period) {
        return new ArrayExpr<>(Calls.call(TimeFunction.DATES_BETWEEN, first, last, period), first);
    }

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
