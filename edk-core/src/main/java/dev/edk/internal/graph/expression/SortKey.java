package dev.edk.internal.graph.expression;

import java.util.List;
import java.util.function.UnaryOperator;

/** One term of an order. Null comes last in either direction. */
public record SortKey(Node value, boolean descending) {
    public static List<Node> values(List<SortKey> order) {
        return order.stream().map(SortKey::value).toList();
    }

    public static List<SortKey> rewrite(List<SortKey> order, UnaryOperator<Node> change) {
        return order.stream()
                .map(key -> new SortKey(change.apply(key.value), key.descending))
                .toList();
    }
}
