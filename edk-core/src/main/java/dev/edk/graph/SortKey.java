package dev.edk.graph;

import java.util.List;

/** One term of an order. Null comes last in either direction. */
public record SortKey(Node value, boolean descending) {
    static List<Node> values(List<SortKey> order) {
        return order.stream().map(SortKey::value).toList();
    }
}
