package dev.edk.dsl;

import dev.edk.internal.function.scalar.NumberFunction;
import dev.edk.internal.graph.expression.Node;
import java.math.RoundingMode;

/** An Integer, a Float or a Decimal. Exact types fail on overflow and never wrap or round on their own. */
public abstract sealed class NumberExpr<S extends NumberExpr<S, L>, L> extends ScalarExpr<S, L>
        permits IntegerExpr, FloatExpr, DecimalExpr {
    NumberExpr(Node node) {
        super(node);
    }

    abstract L boxed(long value);

    public final BooleanExpr equalTo(long other) {
        return equalTo(boxed(other));
    }

    public final BooleanExpr notEqualTo(long other) {
        return notEqualTo(boxed(other));
    }

    public final BooleanExpr lessThan(long other) {
        return lessThan(boxed(other));
    }

    public final BooleanExpr lessThanOrEqualTo(long other) {
        return lessThanOrEqualTo(boxed(other));
    }

    public final BooleanExpr greaterThan(long other) {
        return greaterThan(boxed(other));
    }

    public final BooleanExpr greaterThanOrEqualTo(long other) {
        return greaterThanOrEqualTo(boxed(other));
    }

    /** Both ends count. */
    public final BooleanExpr between(long least, long most) {
        return between(boxed(least), boxed(most));
    }

    public final S orElse(long fallback) {
        return orElse(boxed(fallback));
    }

    public final S nullIf(long marker) {
        return nullIf(boxed(marker));
    }

    public final S plus(S other) {
        return on(Calls.call(NumberFunction.PLUS, this, other));
    }

    public final S plus(L other) {
        return plus(literal(other));
    }

    public final S plus(long other) {
        return plus(boxed(other));
    }

    public final S minus(S other) {
        return on(Calls.call(NumberFunction.MINUS, this, other));
    }

    public final S minus(L other) {
        return minus(literal(other));
    }

    public final S minus(long other) {
        return minus(boxed(other));
    }

    public final S times(S other) {
        return on(Calls.call(NumberFunction.TIMES, this, other));
    }

    public final S times(L other) {
        return times(literal(other));
    }

    public final S times(long other) {
        return times(boxed(other));
    }

    public final S negate() {
        return on(Calls.call(NumberFunction.NEGATE, this));
    }

    public final S abs() {
        return on(Calls.call(NumberFunction.ABS, this));
    }

    /** The nearest Float. */
    public final FloatExpr toFloat() {
        return this instanceof FloatExpr same ? same : Calls.floating(NumberFunction.TO_FLOAT, this);
    }

    /** A value that does not fit fails the deploy. */
    public final DecimalExpr toDecimal(int precision, int scale, RoundingMode rounding) {
        return Calls.decimal(NumberFunction.TO_DECIMAL, this, precision, scale, rounding);
    }
}
