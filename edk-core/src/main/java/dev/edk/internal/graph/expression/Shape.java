package dev.edk.internal.graph.expression;

import dev.edk.internal.function.Accepts;
import dev.edk.internal.function.Operator;
import dev.edk.internal.function.scalar.NumberFunction;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/** A pattern of nodes. Where a factory takes objects, one that is no shape stands for the literal of that value. */
@FunctionalInterface
interface Shape {
    /** Whether the node has this shape. It adds what the holes stand for to {@code found}. */
    boolean matches(Found node, Map<Hole, Found> found);

    /** What the holes stand for, in their order, or nothing if the node has another shape. */
    default List<Node> parts(Node node) {
        Map<Hole, Found> found = new EnumMap<>(Hole.class);
        return matches(new Found(node), found)
                ? found.values().stream().map(Found::node).toList()
                : List.of();
    }

    /** A node, and what its operator accepts in its place. */
    record Found(Node node, Accepts role) {
        Found(Node node) {
            this(node, Accepts.ANY);
        }
    }

    /** Any node, and the same wherever the hole recurs. */
    enum Hole implements Shape {
        A,
        B,
        C,
        D;

        @Override
        public boolean matches(Found node, Map<Hole, Found> found) {
            Found earlier = found.putIfAbsent(this, node);
            return earlier == null || unwidened(earlier.node()).equals(unwidened(node.node()));
        }
    }

    static Shape anything() {
        return (node, found) -> true;
    }

    static Shape nullLiteral() {
        return (node, found) -> node.node() instanceof Node.Literal literal
                && literal.constant().value() == null;
    }

    /** The number before the conversion that arithmetic or a comparison with another kind of number adds to it. */
    static Node unwidened(Node node) {
        if (node instanceof Node.Call call) {
            Operator function = call.function();
            if (function == NumberFunction.TO_FLOAT
                    || function == NumberFunction.FLOAT_BOUND
                    || (function == NumberFunction.TO_DECIMAL
                            && call.operands().get(0).type().kind() == Kind.INTEGER
                            && !Nodes.canFail(call)
                            && call.type().scale() == 0)) {
                return call.operands().get(0);
            }
        }
        return node;
    }

    private static Shape of(Object part) {
        if (part instanceof Shape shape) {
            return shape;
        }
        return (node, found) -> {
            Object value = node.node() instanceof Node.Literal literal
                    ? literal.constant().value()
                    : null;
            return (part instanceof Number wanted && value instanceof Number number)
                    ? number.doubleValue() == wanted.doubleValue()
                    : Objects.equals(part, value);
        };
    }

    private static boolean all(Object[] parts, List<Node> nodes, Optional<Operator> function, Map<Hole, Found> found) {
        for (int i = 0; i < parts.length && parts.length == nodes.size(); i++) {
            Accepts role = function.isPresent() ? function.get().descriptor().operand(i) : Accepts.ANY;
            if (!of(parts[i]).matches(new Found(nodes.get(i), role), found)) {
                return false;
            }
        }
        return parts.length == nodes.size();
    }

    /** A call, or an aggregation with nothing but its operands. */
    static Shape call(Operator function, Object... operands) {
        return (node, found) -> (function instanceof Aggregation
                        ? node.node() instanceof Node.Aggregate aggregate && aggregate.function() == function
                        : node.node() instanceof Node.Call call && call.function() == function)
                && all(operands, node.node().children(), Optional.of(function), found);
    }

    static Shape get(Shape struct, String field) {
        return (node, found) -> node.node() instanceof Node.Get get
                && get.field().equals(field)
                && struct.matches(new Found(get.struct()), found);
    }

    static Shape struct(Object... values) {
        return (node, found) ->
                node.node() instanceof Node.Struct struct && all(values, struct.values(), Optional.empty(), found);
    }

    static Shape lambda(Hole parameter, Shape body) {
        return (node, found) -> {
            if (!(node.node() instanceof Node.Lambda lambda)
                    || lambda.parameters().size() != 1) {
                return false;
            }
            Field only = lambda.parameters().get(0);
            return parameter.matches(new Found(Nodes.variable(only.name(), only.type())), found)
                    && body.matches(new Found(lambda.body()), found);
        };
    }

    /** A function over a partition. The hole stands for the whole node, and where it recurs for one with the same partition. */
    static Shape over(Hole window, Shape function) {
        return (node, found) -> {
            if (!(node.node() instanceof Node.Over over) || !function.matches(new Found(over.function()), found)) {
                return false;
            }
            Found earlier = found.putIfAbsent(window, node);
            return earlier == null
                    || (earlier.node() instanceof Node.Over other
                            && other.partition().equals(over.partition())
                            && other.order().equals(over.order())
                            && other.frame().equals(over.frame()));
        };
    }

    static Shape typed(Kind kind, Shape shape) {
        return (node, found) -> node.node().type().kind() == kind && shape.matches(node, found);
    }

    /** The shape, whether or not it was converted to another kind of number. */
    static Shape widened(Shape shape) {
        return (node, found) -> shape.matches(new Found(unwidened(node.node()), node.role()), found);
    }

    static Shape either(Shape... shapes) {
        return (node, found) -> Arrays.stream(shapes).anyMatch(shape -> {
            Map<Hole, Found> tried = new EnumMap<>(Hole.class);
            tried.putAll(found);
            boolean matched = shape.matches(node, tried);
            if (matched) {
                found.putAll(tried);
            }
            return matched;
        });
    }
}
