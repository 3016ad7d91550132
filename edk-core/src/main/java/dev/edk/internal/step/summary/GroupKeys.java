package dev.edk.internal.step.summary;

import dev.edk.diagnostic.Code;
import dev.edk.internal.function.Operator;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.Scope.Place;
import dev.edk.type.Kind;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The rules for what a group key may hold. */
final class GroupKeys {
    private GroupKeys() {}

    static void check(Scope scope, Node key) {
        scope.checkRow(key, Place.GROUP_KEY);
        List<Node> elements = Nodes.all(key)
                .filter(node -> node instanceof Node.Call call
                        && call.function() == Grouper.PER_ELEMENT
                        && call.type().kind() != Kind.STRUCT)
                .toList();
        if (Set.copyOf(elements).size() < elements.size()) {
            throw Code.MISPLACED.error(
                    "A key uses PerElement of one set twice, and both would stand for the same element.",
                    "For pairs of elements, `disaggregate` the set first.");
        }
        if (Nodes.groupers(key).stream()
                        .filter(call -> call.function() == Grouper.SESSION)
                        .count()
                > 1) {
            throw Code.MISPLACED.error(
                    "A group key can hold one Session only, because a session is found within the rest of the key.");
        }
    }

    static void checkWithTotals(Scope scope, Node key) {
        check(scope, key);
        Set<Operator> groupers =
                Nodes.groupers(key).stream().map(Node.Call::function).collect(Collectors.toSet());
        if (groupers.contains(Grouper.SESSION)
                || (groupers.contains(Grouper.INCLUDING)
                        && (groupers.contains(Grouper.QUANTILES) || groupers.contains(Grouper.CUSTOM_TWO_PASS)))) {
            throw Code.MISPLACED.error(
                    "With Session, or with Quantiles or a TwoPassBucketer beside Including, the margins would have other buckets than the groups that they total.",
                    "Make the session a column with SessionId, or leave rows out with `filter`, in an earlier step.");
        }
    }
}
