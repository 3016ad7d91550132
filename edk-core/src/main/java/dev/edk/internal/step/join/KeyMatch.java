package dev.edk.internal.step.join;

import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.Scope.Place;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.graph.step.VisibleRows;
import java.util.List;
import java.util.function.UnaryOperator;

/** Left and right expressions that must be equal, or for an as-of join, the two times. */
public record KeyMatch(Node left, Node right) {
    KeyMatch rewrite(UnaryOperator<Node> change) {
        return new KeyMatch(change.apply(left), change.apply(right));
    }

    public static List<KeyMatch> rewrite(List<KeyMatch> matches, UnaryOperator<Node> change) {
        return matches.stream().map(match -> match.rewrite(change)).toList();
    }

    public static void check(StepInput input, List<KeyMatch> matches, VisibleRows other) {
        for (KeyMatch match : matches) {
            input.scope().check(match.left, Place.ROW);
            input.scope().empty().withRight(input.visible().stage(), other).check(match.right, Place.ROW);
            match.left.type().union(match.right.type());
        }
    }
}
