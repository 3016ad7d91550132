package dev.edk.dsl;

import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.Frame;
import dev.edk.internal.graph.step.SortKey;
import java.util.List;

/** The rows that an analytic column sees. Null order values come last, and ties go by row key. */
public final class Partition {
    private final List<Node> keys;
    private final List<SortKey> order;
    private final Frame frame;

    Partition(List<Node> keys, List<SortKey> order, Frame frame) {
        this.keys = keys;
        this.order = order;
        this.frame = frame;
    }

    public Partition orderBy(Sortable... terms) {
        return new Partition(keys, Order.keys(Order.by(terms)), frame);
    }

    /** Aggregations cover the rows up to this one. */
    public Partition cumulative() {
        return new Partition(keys, order, Frame.CUMULATIVE);
    }

    /** Aggregations cover this row and so many on either side, as far as the partition reaches. */
    public Partition rows(int before, int after) {
        return new Partition(keys, order, Caller.placing(() -> new Frame(before, after)));
    }

    List<Node> keys() {
        return keys;
    }

    List<SortKey> order() {
        return order;
    }

    Frame frame() {
        return frame;
    }
}
