package dev.edk.dsl;

import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import java.util.Optional;
import java.util.stream.IntStream;

/** Resolves {@link Aggregations#Namesake} once the names of a step's columns are known. */
final class Namesakes {
    static final String VARIABLE = "#0:namesake";

    private Namesakes() {}

    static Node resolve(Node output, Row input) {
        if (!(output instanceof Node.Struct row)) {
            return output;
        }
        return row.rebuild(IntStream.range(0, row.names().size())
                .mapToObj(i -> Nodes.rewrite(
                        row.values().get(i),
                        node -> node instanceof Node.Variable variable
                                        && variable.name().equals(VARIABLE)
                                ? Optional.of(input.checkedColumn(row.names().get(i), variable.type()))
                                : Optional.empty()))
                .toList());
    }
}
