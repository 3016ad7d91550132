package dev.edk.dsl;

import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.SortKey;
import java.util.Arrays;
import java.util.List;

/** An order of several terms, or a descending one. */
public final class Order implements Sortable {
    private final List<SortKey> keys;

    Order(List<SortKey> keys) {
        this.keys = keys;
    }

    /** By the first term, then by the next where that ties. */
    public static Order by(Sortable... terms) {
        return new Order(
                Arrays.stream(terms).flatMap(term -> keys(term).stream()).toList());
    }

    static List<SortKey> keys(Sortable term) {
        return term instanceof Order order
                ? order.keys
                : Nodes.spread(Calls.node(term)).stream()
                        .map(value -> new SortKey(value, false))
                        .toList();
    }
}
