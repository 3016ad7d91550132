package dev.edk.internal.step.row;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Location;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Typing;
import dev.edk.internal.graph.step.Scope.Place;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.lower.window.WindowSql;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.StepSite;
import dev.edk.internal.step.SubsetStep;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Keeps the rows where the condition is true. */
@JsonTypeName(Step.STORED_AS + "Filter")
public record FilterStep(Location at, Node condition) implements SubsetStep {

    @Override
    public String name() {
        return "filter";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new FilterStep(at, change.apply(condition));
    }

    @Override
    public StreamType type(StepInput input) {
        Typing.condition(condition);
        input.scope().check(condition, Place.COLUMN);
        return input.type();
    }

    @Override
    public Stage lower(StepSite site) {
        // The parts of a conjunction are separate filters, so that an engine can move each on its own.
        Rows rows = WindowSql.lower(site.rows().prepare(condition), condition);
        conjuncts(condition).forEach(part -> rows.filter(rows.layer(part).condition(part)));
        return site.input().over(rows);
    }

    @Override
    public String sentence() {
        return "Keeps the rows where " + Phrases.condition(condition) + ".";
    }

    @Override
    public Optional<Step> opposite() {
        Node kept = ImmutableNode.Call.of(
                LogicFunction.EQUAL_TO, List.of(condition, Nodes.literal(Type.BOOLEAN, true)), at);
        return Optional.of(new FilterStep(at, ImmutableNode.Call.of(LogicFunction.NOT, List.of(kept), at)));
    }

    private static Stream<Node> conjuncts(Node condition) {
        if (!(condition instanceof Node.Call call) || call.function() != LogicFunction.AND) {
            return Stream.of(condition);
        }
        // A second part that can fail stays behind the first, which guards it.
        return Nodes.fallible(call.operands().get(1))
                ? Stream.concat(
                        conjuncts(call.operands().get(0)).filter(part -> !Nodes.fallible(part)), Stream.of(condition))
                : call.operands().stream().flatMap(FilterStep::conjuncts);
    }
}
