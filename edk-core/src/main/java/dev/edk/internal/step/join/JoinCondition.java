package dev.edk.internal.step.join;

import dev.edk.internal.function.Operator;
import dev.edk.internal.function.scalar.CollectionFunction;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Takes a join's condition apart. Equalities between the sides become keys, and the sides of other comparisons become columns, so that an
 * engine can hash or sort by them. A comparison between the sides is false where either is null, or has a null part.
 */
final class JoinCondition {
    private static final Set<Operator> ORDERINGS = Set.of(
            LogicFunction.LESS_THAN,
            LogicFunction.LESS_THAN_OR_EQUAL_TO,
            LogicFunction.GREATER_THAN,
            LogicFunction.GREATER_THAN_OR_EQUAL_TO);

    private final JoinSide left;
    private final JoinSide right;
    private final Set<String> rightVariables;
    private final List<Node> seen = new ArrayList<>();
    private final List<Node> rest = new ArrayList<>();
    private final Map<Node, String> columns = new HashMap<>();

    /** Which sides an expression reads. */
    private enum Reads {
        NEITHER,
        LEFT,
        RIGHT,
        BOTH
    }

    JoinCondition(JoinSide left, JoinSide right, Set<String> rightVariables, Node condition) {
        this.left = left;
        this.right = right;
        this.rightVariables = rightVariables;
        left.rows().prepare(condition);
        Nodes.conjuncts(condition).forEach(part -> {
            classify(part);
            seen.add(part);
        });
    }

    private Reads reads(Node node) {
        Set<String> parameters = Nodes.all(node)
                .flatMap(each -> each instanceof Node.Lambda lambda
                        ? lambda.parameters().stream().map(Field::name)
                        : Stream.empty())
                .collect(Collectors.toSet());
        Set<Boolean> sides = Nodes.all(node)
                .flatMap(each -> each instanceof Node.Variable variable && !parameters.contains(variable.name())
                        ? Stream.of(rightVariables.contains(variable.name()))
                        : Stream.empty())
                .collect(Collectors.toSet());
        return sides.isEmpty()
                ? Reads.NEITHER
                : sides.size() == 2 ? Reads.BOTH : sides.contains(true) ? Reads.RIGHT : Reads.LEFT;
    }

    private void classify(Node part) {
        if (!(part instanceof Node.Call call)
                || !compares(call)
                || !Set.of(Reads.LEFT, Reads.RIGHT)
                        .equals(call.operands().stream().map(this::reads).collect(Collectors.toSet()))) {
            rest.add(rejectingNulls(part, true));
            return;
        }
        Node ours = call.operands().get(reads(call.operands().get(0)) == Reads.LEFT ? 0 : 1);
        Node theirs = call.operands().get(reads(call.operands().get(0)) == Reads.LEFT ? 1 : 0);
        if (call.function() == LogicFunction.EQUAL_TO) {
            addKeys(ours, theirs);
        } else {
            columns.put(ours, left.add(guarded(ours), ours.type()).sql());
            columns.put(theirs, right.add(guarded(theirs), theirs.type()).sql());
            rest.add(rejectingNulls(part, true));
        }
    }

    /** Rows are equal part by part, so that a null in any part matches nothing. */
    private void addKeys(Node ours, Node theirs) {
        Type type = ours.type().union(theirs.type());
        if (type.kind() == Kind.STRUCT && !type.fields().isEmpty()) {
            type.names().forEach(name -> addKeys(Nodes.get(ours, name), Nodes.get(theirs, name)));
        } else {
            left.keys().add(left.add(guarded(ours), type));
            right.keys().add(right.add(guarded(theirs), type));
            noNullElement(ours).forEach(rest::add);
        }
    }

    /** The values that a comparison compares: of a row, its parts. */
    private static Stream<Node> parts(Node value) {
        return value.type().kind() == Kind.STRUCT && !value.type().fields().isEmpty()
                ? value.type().names().stream().flatMap(name -> parts(Nodes.get(value, name)))
                : Stream.of(value);
    }

    private Stream<Node> noNullElement(Node value) {
        Type type = value.type();
        return type.kind().sequence() && type.element().nullable()
                ? Stream.of(call(
                        LogicFunction.NOT,
                        call(CollectionFunction.CONTAINS, value, Nodes.literal(type.element(), null))))
                : Stream.empty();
    }

    private static boolean compares(Node.Call call) {
        return call.function() == LogicFunction.EQUAL_TO || ORDERINGS.contains(call.function());
    }

    /** A side's value that can fail is evaluated only where the earlier parts about that side hold. Elsewhere it is null, and matches nothing. */
    private Node guarded(Node value) {
        return seen.stream()
                .filter(part -> Nodes.fallible(value) && reads(part) == reads(value))
                .reduce((a, b) -> call(LogicFunction.AND, a, b))
                .map(guard -> call(
                        LogicFunction.IF_ELSE,
                        guard,
                        value,
                        Nodes.literal(value.type().orNull(), null)))
                .orElse(value);
    }

    private Node call(Operator function, Node... operands) {
        return ImmutableNode.Call.of(
                function, List.of(operands), left.rows().script().origin().at());
    }

    /**
     * Makes each comparison between the sides false where either is null. {@code decides} says that only AND and OR lie
     * above the node, so that null already acts as false.
     */
    private Node rejectingNulls(Node node, boolean decides) {
        Node inner = node instanceof Node.Call not
                        && not.function() == LogicFunction.NOT
                        && not.operands().get(0) instanceof Node.Call equal
                        && equal.function() == LogicFunction.EQUAL_TO
                ? equal
                : node;
        if (inner instanceof Node.Call test
                && (compares(test) || test.function() == CollectionFunction.CONTAINS)
                && reads(test) == Reads.BOTH) {
            boolean ordering = decides && ORDERINGS.contains(test.function());
            return test.operands().stream()
                    .filter(operand -> !ordering || operand.type().kind() == Kind.STRUCT)
                    .flatMap(JoinCondition::parts)
                    .flatMap(value -> Stream.concat(
                            compares(test) ? noNullElement(value) : Stream.empty(),
                            value.type().nullable()
                                    ? Stream.of(call(LogicFunction.NOT, call(LogicFunction.IS_NULL, value)))
                                    : Stream.empty()))
                    .reduce(node, (whole, present) -> call(LogicFunction.AND, present, whole));
        }
        boolean connects = node instanceof Node.Call call
                && (call.function() == LogicFunction.AND || call.function() == LogicFunction.OR);
        return node.children().isEmpty()
                ? node
                : node.rebuild(node.children().stream()
                        .map(child -> rejectingNulls(child, decides && connects))
                        .toList());
    }

    /** What is left beside the keys, over rows that know both sides. A part that can fail waits for those before it. */
    Optional<Scalar> rest(Rows both) {
        columns.forEach(both::bind);
        List<String> parts = new ArrayList<>();
        for (Node part : rest) {
            String test = both.condition(part);
            parts.add(
                    Scalar.of(test).canFail() && !parts.isEmpty()
                            ? Sql.when(Sql.chain("AND", parts), both.lower(part), "false")
                            : test);
        }
        return Optional.of(parts).filter(all -> !all.isEmpty()).map(all -> Scalar.of(Sql.chain("AND", all)));
    }
}
