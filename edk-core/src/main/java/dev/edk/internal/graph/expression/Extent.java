package dev.edk.internal.graph.expression;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Limits;
import dev.edk.internal.text.Text;
import java.util.List;

/** The depth and the number of nodes of an expression. Both are limited, which keeps every walk over it bounded. */
public record Extent(int depth, long size) {
    public static Extent above(List<Node> children) {
        int depth = 1;
        long size = 1;
        for (Node child : children) {
            depth = Math.max(depth, 1 + child.extent().depth());
            size += child.extent().size();
        }
        if (depth > Limits.EXPRESSION_DEPTH || size > Limits.EXPRESSION_SIZE) {
            throw Code.TOO_COMPLEX.error(
                    "An expression may have " + Limits.EXPRESSION_DEPTH + " levels and "
                            + Text.count(Limits.EXPRESSION_SIZE, "node") + " at most.",
                    "Compute a part of it as a column in an earlier `select`.");
        }
        return new Extent(depth, size);
    }
}
