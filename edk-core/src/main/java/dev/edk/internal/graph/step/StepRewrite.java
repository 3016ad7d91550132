package dev.edk.internal.graph.step;

import dev.edk.internal.graph.expression.Node;
import java.util.List;
import java.util.function.UnaryOperator;

/** The same step with each of its expressions changed. */
public record StepRewrite(UnaryOperator<Node> change) implements Step.Visitor<Step> {
    private Node of(Node node) {
        return change.apply(node);
    }

    private List<Node> of(List<Node> nodes) {
        return nodes.stream().map(change).toList();
    }

    private Step.Match match(Step.Match match) {
        return new Step.Match(of(match.left()), of(match.right()));
    }

    private List<Step.Match> matches(List<Step.Match> matches) {
        return matches.stream().map(this::match).toList();
    }

    public List<SortKey> order(List<SortKey> order) {
        return order.stream()
                .map(key -> new SortKey(of(key.value()), key.descending()))
                .toList();
    }

    @Override
    public Step filter(Step.Filter step) {
        return ImmutableStep.Filter.copyOf(step).withCondition(of(step.condition()));
    }

    @Override
    public Step select(Step.Select step) {
        return ImmutableStep.Select.copyOf(step).withValue(of(step.value()));
    }

    @Override
    public Step aggregate(Step.Aggregate step) {
        return ImmutableStep.Aggregate.copyOf(step)
                .withKey(step.key().map(change))
                .withValue(of(step.value()));
    }

    @Override
    public Step crosstab(Step.Crosstab step) {
        return ImmutableStep.Crosstab.copyOf(step)
                .withRow(of(step.row()))
                .withColumn(of(step.column()))
                .withValue(of(step.value()));
    }

    @Override
    public Step join(Step.Join step) {
        return ImmutableStep.Join.copyOf(step)
                .withOn(matches(step.on()))
                .withAsOf(step.asOf().map(this::match))
                .withCondition(step.condition().map(change))
                .withValue(step.value().map(change));
    }

    @Override
    public Step concatenate(Step.Concatenate step) {
        return step;
    }

    @Override
    public Step disaggregate(Step.Disaggregate step) {
        return ImmutableStep.Disaggregate.copyOf(step)
                .withItems(of(step.items()))
                .withValue(of(step.value()));
    }

    @Override
    public Step topBy(Step.TopBy step) {
        return ImmutableStep.TopBy.copyOf(step).withGroup(of(step.group())).withOrder(order(step.order()));
    }

    @Override
    public Step latestBy(Step.LatestBy step) {
        return ImmutableStep.LatestBy.copyOf(step).withKey(of(step.key())).withOrder(of(step.order()));
    }

    @Override
    public Step keyBy(Step.KeyBy step) {
        return ImmutableStep.KeyBy.copyOf(step).withKey(of(step.key()));
    }

    @Override
    public Step check(Step.Check step) {
        return ImmutableStep.Check.copyOf(step)
                .withCondition(of(step.condition()))
                .withMessage(of(step.message()))
                .withReference(step.reference().map(other -> new Step.Reference(other.stream(), matches(other.on()))));
    }

    @Override
    public Step lateness(Step.Lateness step) {
        return ImmutableStep.Lateness.copyOf(step).withTime(of(step.time())).withKey(of(step.key()));
    }

    @Override
    public Step union(Step.Union step) {
        return step;
    }

    @Override
    public Step rollup(Step.Rollup step) {
        return ImmutableStep.Rollup.copyOf(step).withKey(of(step.key())).withValue(of(step.value()));
    }

    @Override
    public Step fillGaps(Step.FillGaps step) {
        return ImmutableStep.FillGaps.copyOf(step).withKey(of(step.key())).withBounds(of(step.bounds()));
    }

    @Override
    public Step orderBy(Step.OrderBy step) {
        return ImmutableStep.OrderBy.copyOf(step).withOrder(order(step.order()));
    }

    @Override
    public Step versions(Step.Versions step) {
        return ImmutableStep.Versions.copyOf(step).withKey(of(step.key()));
    }
}
