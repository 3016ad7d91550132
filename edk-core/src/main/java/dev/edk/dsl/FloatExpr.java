package dev.edk.dsl;

import dev.edk.internal.function.scalar.NumberFunction;
import dev.edk.internal.graph.expression.Node;
import java.math.RoundingMode;

/** An IEEE double. NaN equals itself and sorts above infinity, and there is one zero. */
public final class FloatExpr extends NumberExpr<FloatExpr, Double> {
    FloatExpr(Node node) {
        super(node);
    }

    @Override
    Double boxed(long value) {
        return (double) value;
    }

    public FloatExpr plus(IntegerExpr other) {
        return plus(other.asFloat());
    }

    public FloatExpr minus(IntegerExpr other) {
        return minus(other.asFloat());
    }

    public FloatExpr times(IntegerExpr other) {
        return times(other.asFloat());
    }

    /** Dividing by zero gives an infinity or NaN. */
    public FloatExpr dividedBy(FloatExpr other) {
        return Calls.floating(NumberFunction.DIVIDED_BY, this, other);
    }

    public FloatExpr dividedBy(IntegerExpr other) {
        return dividedBy(other.asFloat());
    }

    public FloatExpr dividedBy(double other) {
        return dividedBy(literal(other));
    }

    public FloatExpr pow(FloatExpr exponent) {
        return Calls.floating(NumberFunction.POW, this, exponent);
    }

    public FloatExpr pow(double exponent) {
        return pow(literal(exponent));
    }

    public FloatExpr sqrt() {
        return Calls.floating(NumberFunction.SQRT, this);
    }

    public FloatExpr exp() {
        return Calls.floating(NumberFunction.EXP, this);
    }

    public FloatExpr log() {
        return Calls.floating(NumberFunction.LOG, this);
    }

    public FloatExpr log10() {
        return Calls.floating(NumberFunction.LOG10, this);
    }

    public FloatExpr sin() {
        return Calls.floating(NumberFunction.SIN, this);
    }

    public FloatExpr cos() {
        return Calls.floating(NumberFunction.COS, this);
    }

    public FloatExpr tan() {
        return Calls.floating(NumberFunction.TAN, this);
    }

    public FloatExpr asin() {
        return Calls.floating(NumberFunction.ASIN, this);
    }

    public FloatExpr acos() {
        return Calls.floating(NumberFunction.ACOS, this);
    }

    public FloatExpr atan() {
        return Calls.floating(NumberFunction.ATAN, this);
    }

    /** The angle of the point (x, this). */
    public FloatExpr atan2(FloatExpr x) {
        return Calls.floating(NumberFunction.ATAN2, this, x);
    }

    public BooleanExpr isFinite() {
        return Calls.bool(NumberFunction.IS_FINITE, this);
    }

    public BooleanExpr isNaN() {
        return greaterThan(Double.POSITIVE_INFINITY).written("isNaN", this);
    }

    /** Rounds the decimal that this number prints as. NaN and the infinities stay. */
    public FloatExpr round(int scale, RoundingMode rounding) {
        return Calls.floating(NumberFunction.ROUND, this, scale, rounding);
    }

    public FloatExpr floor() {
        return round(0, RoundingMode.FLOOR).written("floor", this);
    }

    public FloatExpr ceil() {
        return round(0, RoundingMode.CEILING).written("ceil", this);
    }

    /** NaN, or a value that does not fit, fails the deploy. */
    public IntegerExpr toInteger(RoundingMode rounding) {
        return Calls.integer(NumberFunction.TO_INTEGER, this, rounding);
    }
}
