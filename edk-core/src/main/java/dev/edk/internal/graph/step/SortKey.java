package dev.edk.internal.graph.step;

import dev.edk.internal.graph.expression.Node;
import java.util.List;

/** One term of an order. Null comes last in either direction. */
public record SortKey(Node value, boolean descending) {
    public static List<Node> values(List<SortKey> order) {
        return order.stream().map(SortKey::value).toList();
    }
}
