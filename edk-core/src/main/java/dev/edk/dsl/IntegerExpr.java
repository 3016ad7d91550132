package dev.edk.dsl;

import dev.edk.internal.function.scalar.NumberFunction;
import dev.edk.internal.graph.expression.Node;
import dev.edk.type.Type;
import java.math.RoundingMode;
import java.util.Arrays;

/** A 64-bit whole number. Overflow fails the deploy. */
public final class IntegerExpr extends NumberExpr<IntegerExpr, Long> {
    IntegerExpr(Node node) {
        super(node);
    }

    @Override
    Long boxed(long value) {
        return value;
    }

    public BooleanExpr isIn(long... values) {
        return isIn(Arrays.stream(values).boxed().toList());
    }

    public FloatExpr plus(FloatExpr other) {
        return toFloat().plus(other);
    }

    public DecimalExpr plus(DecimalExpr other) {
        return toDecimal().plus(other);
    }

    public FloatExpr minus(FloatExpr other) {
        return toFloat().minus(other);
    }

    public DecimalExpr minus(DecimalExpr other) {
        return toDecimal().minus(other);
    }

    public FloatExpr times(FloatExpr other) {
        return toFloat().times(other);
    }

    public FloatExpr times(double other) {
        return toFloat().times(other);
    }

    public DecimalExpr times(DecimalExpr other) {
        return toDecimal().times(other);
    }

    /** A Float, so 7 by 2 is 3.5, and dividing by zero gives an infinity or NaN. */
    public FloatExpr dividedBy(IntegerExpr other) {
        return toFloat().dividedBy(other);
    }

    public FloatExpr dividedBy(FloatExpr other) {
        return toFloat().dividedBy(other);
    }

    public FloatExpr dividedBy(double other) {
        return toFloat().dividedBy(other);
    }

    /** Whole division towards zero. Dividing by zero fails the deploy. */
    public IntegerExpr quotient(IntegerExpr divisor) {
        return Calls.integer(NumberFunction.QUOTIENT, this, divisor);
    }

    public IntegerExpr quotient(long divisor) {
        return quotient(literal(divisor));
    }

    /** As Java's {@code %}: the result has the sign of this number. */
    public IntegerExpr remainder(IntegerExpr divisor) {
        return Calls.integer(NumberFunction.REMAINDER, this, divisor);
    }

    public IntegerExpr remainder(long divisor) {
        return remainder(literal(divisor));
    }

    public DecimalExpr toDecimal() {
        return toDecimal(Type.INTEGER.wholeDigits(), 0, RoundingMode.UNNECESSARY);
    }
}
