package dev.edk.dsl;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Finds the row of an earlier stream that the row passed to a lambda has come from.
 *
 * @param names gives the name that a variable has within the step
 * @param present whether the passed row exists, if it is on the outer side of a join
 */
record EarlierRow(
        Binder binder, Ancestry ancestry, VisibleRows visible, UnaryOperator<String> names, Optional<Node> present) {
    <R extends Row> R of(CollectionStream<R> stream) {
        StreamDraft draft = stream.draft.checked();
        Ancestry.Origin origin = ancestry.origins().get(draft);
        if (origin == null) {
            throw Caller.error(
                    Code.UNKNOWN_COLUMN,
                    "This row has not come from " + draft.shown() + ".",
                    "Join that stream in an earlier step, and call of(row) on the very stream that the step was given.");
        }
        if (origin.ambiguous()) {
            throw Caller.error(
                    Code.UNKNOWN_COLUMN,
                    "This row has come from two rows of " + draft.shown() + ".",
                    "Join the second as var other = stream.alias(), and read it with other.of(row).");
        }
        Map<String, Type> types = visible.variables();
        Function<String, Optional<Node>> find =
                variable -> ancestry.placeOf(origin.tokens().get(variable)).map(place -> {
                    Node node = binder.variable(names.apply(place.get(0)), requireNonNull(types.get(place.get(0))));
                    return place.stream().skip(1).reduce(node, Nodes::get, (a, b) -> b);
                });
        Map<String, Node> columns = new LinkedHashMap<>();
        for (Field column : draft.type().columns()) {
            columns.put(
                    column.name(), find.apply(Scope.ROW + column.name()).orElseGet(() -> lostColumn(draft, column)));
        }
        R row = Calls.like(stream.model(), Nodes.struct(columns));
        find.apply(Scope.KEY).ifPresent(row::keyWith);
        // A value that is never null in its stream is null only where an outer join found no row.
        Stream.concat(
                        VisibleRows.of(draft.type()).variables().entrySet().stream()
                                .filter(each -> !each.getValue().nullable())
                                .map(Map.Entry::getKey),
                        Stream.of(Ancestry.Origin.PRESENT))
                .flatMap(variable -> find.apply(variable).stream())
                .filter(node -> node.type().nullable())
                .findFirst()
                .map(witness -> Calls.call(LogicFunction.NOT, Calls.call(LogicFunction.IS_NULL, witness)))
                .or(() ->
                        origin.tokens().containsKey(Ancestry.Origin.PRESENT) ? Optional.of(lostMatch(draft)) : present)
                .ifPresent(row::presentIf);
        return row;
    }

    private Node lostColumn(StreamDraft draft, Field column) {
        return outOfReach(
                column.type(),
                "Column " + Text.quote(column.name()) + " of " + draft.shown(),
                "Past a named pipeline only the columns that it kept are left, and past an `aggregate` those of its key. Keep the column there, or aggregate it.");
    }

    private Node lostMatch(StreamDraft draft) {
        return outOfReach(
                Type.BOOLEAN,
                "Whether this row had a match in " + draft.shown(),
                "Keep that as a column in the step after the join, as in BooleanExpr missing = stream.of(row).isNull().");
    }

    private Node outOfReach(Type type, String what, String help) {
        Diagnostic problem = Code.UNKNOWN_COLUMN.because(what + " is out of reach here.");
        return binder.refused(type, problem.withHelp(help).at(Caller.location()));
    }
}
