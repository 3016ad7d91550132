package dev.edk.dsl;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.function.scalar.NumberFunction;
import dev.edk.internal.graph.expression.AuthorCall;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.numeric.FloatBounds;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Compares numbers of any two kinds without losing a digit. Each side is converted on its own, so that a join can still hash or sort by
 * it. An Integer meets a Decimal as a Decimal. An exact number meets a Float as the next Float below or above it, whichever leaves the
 * answer as it is.
 */
record NumberComparison(Node left, Node right) {
    static NumberComparison of(NumberExpr<?, ?> left, NumberExpr<?, ?> right) {
        return new NumberComparison(left.node(), right.node());
    }

    static NumberComparison of(NumberExpr<?, ?> left, Number right) {
        boolean narrow = right instanceof Short || right instanceof Byte;
        return new NumberComparison(left.node(), Calls.node(narrow ? Long.valueOf(right.longValue()) : right));
    }

    BooleanExpr equal() {
        return equalities()
                .reduce((a, b) ->
                        a.and(b).written("equalTo", a.node().children().toArray()))
                .orElseThrow();
    }

    BooleanExpr unequal() {
        Object[] sides = sides(RoundingMode.FLOOR, RoundingMode.FLOOR).toArray();
        return equalities()
                .map(BooleanExpr::not)
                .reduce(BooleanExpr::or)
                .orElseThrow()
                .written("notEqualTo", sides);
    }

    private Stream<BooleanExpr> equalities() {
        return Stream.of(
                        sides(RoundingMode.FLOOR, RoundingMode.FLOOR),
                        sides(RoundingMode.CEILING, RoundingMode.CEILING))
                .distinct()
                .map(sides -> Calls.bool(LogicFunction.EQUAL_TO, sides.toArray()));
    }

    BooleanExpr ordered(LogicFunction order) {
        List<Node> sides = order == LogicFunction.LESS_THAN || order == LogicFunction.GREATER_THAN_OR_EQUAL_TO
                ? sides(RoundingMode.FLOOR, RoundingMode.CEILING)
                : sides(RoundingMode.CEILING, RoundingMode.FLOOR);
        return Calls.bool(order, sides.toArray());
    }

    private List<Node> sides(RoundingMode leftBound, RoundingMode rightBound) {
        if (left.type().kind() == right.type().kind()) {
            return List.of(left, right);
        }
        return left.type().kind() == Kind.FLOAT || right.type().kind() == Kind.FLOAT
                ? List.of(floating(left, leftBound), floating(right, rightBound))
                : List.of(decimal(left), decimal(right));
    }

    private static Node decimal(Node number) {
        return number.type().kind() == Kind.DECIMAL
                ? number
                : constant(number)
                        .map(Calls::node)
                        .orElseGet(() -> new IntegerExpr(number).asDecimal().node());
    }

    private static Node floating(Node number, RoundingMode bound) {
        Type type = number.type();
        if (type.kind() == Kind.FLOAT) {
            return number;
        }
        return constant(number)
                .map(value -> Nodes.literal(Type.FLOAT, FloatBounds.of(value, bound)))
                .orElseGet(() -> AuthorCall.record(
                        type.kind() == Kind.DECIMAL && type.precision() <= FloatBounds.DISTINCT_DIGITS
                                ? Calls.call(NumberFunction.TO_FLOAT, number)
                                : Calls.call(NumberFunction.FLOAT_BOUND, number, bound),
                        AuthorCall.IMPLICIT,
                        List.of(number)));
    }

    private static Optional<BigDecimal> constant(Node number) {
        return number instanceof Node.Literal literal && !literal.type().nullable()
                ? Optional.of(new BigDecimal(
                        requireNonNull(literal.constant().value()).toString()))
                : Optional.empty();
    }
}
