package dev.edk.internal.step.summary;

import com.fasterxml.jackson.annotation.JsonTypeName;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.NewKey;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepInput;
import dev.edk.internal.lower.group.SummarySql;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.step.Phrases;
import dev.edk.internal.step.PipelineStep;
import dev.edk.internal.step.StepSite;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Summarises each group, or all rows if there is no key. */
@JsonTypeName(Step.STORED_AS + "Aggregate")
public record AggregateStep(Location at, Optional<Node> key, Node value) implements PipelineStep {

    @Override
    public String name() {
        return "aggregate";
    }

    @Override
    public Step rewrite(UnaryOperator<Node> change) {
        return new AggregateStep(at, key.map(change), change.apply(value));
    }

    @Override
    public StreamType type(StepInput input) {
        key.ifPresent(group -> GroupKeys.check(input.scope(), group));
        input.scope().checkSummary(value, key.map(Node::type));
        return new StreamType(key.map(Node::type), key.flatMap(Scope::keyName), value.type());
    }

    @Override
    public RowMapping mapping() {
        return RowMapping.replacing(key.<NewKey>map(NewKey.Computed::new).orElse(NewKey.NONE))
                .withRow(value);
    }

    @Override
    public Stage lower(StepSite site) {
        Rows groups = new SummarySql(site.script()).summarise(site.input(), key, List.of(value));
        return groups.toStage(groups.spread(value), site.output());
    }

    @Override
    public String sentence() {
        return key.map(group -> "Summarises the rows of each " + Phrases.key(group) + ".")
                .orElse("Summarises all rows.");
    }

    @Override
    public String detail() {
        return key.map(group -> "by " + Formula.of(group) + " into ").orElse("") + Formula.of(value);
    }

    @Override
    public String each(String before, UnaryOperator<String> others) {
        return key.map(Phrases::key).orElse("value");
    }

    @Override
    public String groups(Function<Node, String> formula, Function<Node, String> group) {
        return key.map(each -> "for each " + group.apply(each)).orElse("over all rows");
    }
}
