package dev.edk.internal.step;

import dev.edk.internal.function.Operator;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.SortKey;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Puts conditions, keys and orders in words for someone who reads no Java. What has no such words stays a formula. */
public final class Phrases {
    private Phrases() {}

    /** As in "a, b and c". */
    public static String list(List<String> items) {
        int last = items.size() - 1;
        return last < 1
                ? String.join("", items)
                : String.join(", ", items.subList(0, last)) + " and " + items.get(last);
    }

    public static String condition(Node node) {
        if (node instanceof Node.Call call
                && (call.function() == LogicFunction.AND || call.function() == LogicFunction.OR)) {
            return call.operands().stream()
                    .map(part -> is(part, call.function() == LogicFunction.AND ? LogicFunction.OR : LogicFunction.AND)
                            ? "(" + condition(part) + ")"
                            : condition(part))
                    .collect(Collectors.joining(call.function() == LogicFunction.AND ? " and " : " or "));
        }
        if (is(node, LogicFunction.NOT)) {
            Node denied = node.children().get(0);
            return comparison(denied, " is not ", " has a value").orElseGet(() -> "not (" + condition(denied) + ")");
        }
        return comparison(node, " is ", " has no value").orElseGet(() -> Formula.of(node));
    }

    private static boolean is(Node node, Operator function) {
        return node instanceof Node.Call call && call.function() == function;
    }

    private static Optional<String> comparison(Node node, String verb, String ofNull) {
        List<Node> operands = node.children();
        if (is(node, LogicFunction.IS_NULL)) {
            return Optional.of(Formula.of(operands.get(0)) + ofNull);
        }
        return is(node, LogicFunction.EQUAL_TO) || is(node, LogicFunction.IS_IN)
                ? Optional.of(Formula.of(operands.get(0))
                        + verb
                        + (operands.size() > 2 ? "one of " : "")
                        + Formula.of(operands.subList(1, operands.size())))
                : Optional.empty();
    }

    /** What follows "for each". */
    public static String key(Node key) {
        if (key instanceof Node.Struct parts) {
            return list(parts.names());
        }
        return Nodes.groupers(key).stream()
                .filter(call -> call.equals(key) && ((Grouper) call.function()).timed())
                .findFirst()
                .map(call -> (call.function() == Grouper.SESSION ? "session by " : "period of ")
                        + Formula.of(call.operands().get(0)))
                .orElseGet(() -> Formula.of(key));
    }

    public static String keys(List<Node> keys) {
        return list(keys.stream().map(Phrases::key).toList());
    }

    public static String order(List<SortKey> order) {
        return order.stream()
                .map(term -> Formula.of(term.value()) + (term.descending() ? ", greatest first" : ""))
                .collect(Collectors.joining(", then "));
    }
}
