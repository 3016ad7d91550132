package dev.edk.internal.graph.step;

import dev.edk.diagnostic.Level;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** What a step is called, the expressions that it holds and the streams that it names. */
public record StepOutline(String name, Supplier<String> detail, List<Node> expressions, List<String> named) {
    public static StepOutline of(Step step) {
        return step.accept(new Outliner());
    }

    /** The expression of a step's new rows, if it makes any. */
    public static Optional<Node> value(Step step) {
        if (step instanceof Step.Join join) {
            return join.value();
        }
        boolean makesRows = step instanceof Step.Select
                || step instanceof Step.Aggregate
                || step instanceof Step.Crosstab
                || step instanceof Step.Rollup
                || step instanceof Step.Disaggregate;
        return makesRows ? of(step).expressions().stream().reduce((first, last) -> last) : Optional.empty();
    }

    /** The expression of the key that a step gives its rows, if it makes one. */
    public static Optional<Node> key(Step step) {
        if (step instanceof Step.Aggregate aggregate) {
            return aggregate.key();
        }
        boolean keys = step instanceof Step.KeyBy
                || step instanceof Step.Rollup
                || step instanceof Step.FillGaps
                || step instanceof Step.Versions;
        return keys ? Optional.of(of(step).expressions().get(0)) : Optional.empty();
    }

    /** Whether the step calls the author's own Java. */
    public boolean runsCode() {
        return expressions.stream()
                .flatMap(Nodes::all)
                .anyMatch(node -> (node instanceof Node.Aggregate aggregate
                                && aggregate.function() == Aggregation.CUSTOM)
                        || (node instanceof Node.Call call && call.function().runsCode()));
    }

    /** The other streams that the step reads, in expressions too. */
    public Stream<String> reads() {
        return Stream.concat(named.stream(), expressions.stream().flatMap(Nodes::streamsRead));
    }

    @Override
    public String toString() {
        return name + " " + detail.get();
    }

    private static final class Outliner implements Step.Visitor<StepOutline> {
        private static StepOutline plain(String name, Node... nodes) {
            return new StepOutline(name, () -> Formula.of(List.of(nodes)), List.of(nodes), List.of());
        }

        @Override
        public StepOutline filter(Step.Filter step) {
            return plain("filter", step.condition());
        }

        @Override
        public StepOutline select(Step.Select step) {
            return plain("select", step.value());
        }

        @Override
        public StepOutline aggregate(Step.Aggregate step) {
            return new StepOutline(
                    "aggregate",
                    () -> step.key()
                                    .map(key -> "by " + Formula.of(key) + " into ")
                                    .orElse("")
                            + Formula.of(step.value()),
                    Stream.concat(step.key().stream(), Stream.of(step.value())).toList(),
                    List.of());
        }

        @Override
        public StepOutline crosstab(Step.Crosstab step) {
            return plain("crosstab", step.row(), step.column(), step.value());
        }

        @Override
        public StepOutline join(Step.Join step) {
            List<Node> nodes = new ArrayList<>(Stream.concat(step.value().stream(), step.condition().stream())
                    .toList());
            Stream.concat(step.on().stream(), step.asOf().stream())
                    .forEach(match -> nodes.addAll(List.of(match.left(), match.right())));
            String on = Stream.concat(
                                    step.on().stream()
                                            .map(match -> Formula.of(match.left()) + " = " + Formula.of(match.right())),
                                    step.asOf().stream()
                                            .map(match -> Formula.of(match.left()) + " >= latest "
                                                    + Formula.of(match.right())))
                            .collect(Collectors.joining(" and "))
                    + step.condition().map(Formula::of).orElse("");
            String name = on.isEmpty()
                    ? "crossJoin"
                    : step.asOf().isEmpty()
                            ? step.kind().label()
                            : step.kind() == JoinKind.LEFT ? "leftAsOfJoin" : "asOfJoin";
            return new StepOutline(
                    name,
                    () -> step.stream()
                            + (on.isEmpty() ? "" : " on " + on)
                            + step.value()
                                    .map(value -> " into " + Formula.of(value))
                                    .orElse(""),
                    nodes,
                    List.of(step.stream()));
        }

        @Override
        public StepOutline concatenate(Step.Concatenate step) {
            return new StepOutline(
                    "concatenate",
                    () -> String.join(", ", step.streams().values()),
                    List.of(),
                    List.copyOf(step.streams().values()));
        }

        @Override
        public StepOutline disaggregate(Step.Disaggregate step) {
            return plain("disaggregate", step.items(), step.value());
        }

        @Override
        public StepOutline topBy(Step.TopBy step) {
            return new StepOutline(
                    step.order().isEmpty() && step.count() == 1 ? "distinct" : "topBy",
                    () -> "(" + Formula.of(step.group()) + ")"
                            + (step.order().isEmpty()
                                    ? ""
                                    : " first " + step.count() + " by " + Formula.order(step.order())),
                    Stream.concat(step.group().stream(), SortKey.values(step.order()).stream())
                            .toList(),
                    List.of());
        }

        @Override
        public StepOutline latestBy(Step.LatestBy step) {
            return plain("latestBy", step.key(), step.order());
        }

        @Override
        public StepOutline keyBy(Step.KeyBy step) {
            return plain("keyBy", step.key());
        }

        @Override
        public StepOutline check(Step.Check step) {
            StepOutline own = plain(
                    step.level() == Level.WARNING ? "warn" : step.level().label(), step.condition(), step.message());
            return step.reference()
                    .map(other -> new StepOutline(
                            own.name(),
                            () -> "unless in " + other.stream() + ": "
                                    + own.detail().get(),
                            Stream.concat(
                                            own.expressions().stream(),
                                            other.on().stream()
                                                    .flatMap(match -> Stream.of(match.left(), match.right())))
                                    .toList(),
                            List.of(other.stream())))
                    .orElse(own);
        }

        @Override
        public StepOutline union(Step.Union step) {
            return new StepOutline("union", () -> String.join(", ", step.streams()), List.of(), step.streams());
        }

        @Override
        public StepOutline rollup(Step.Rollup step) {
            return new StepOutline(
                    step.cube() ? "cube" : "rollup",
                    () -> "by " + Formula.of(step.key()) + " into " + Formula.of(step.value()),
                    List.of(step.key(), step.value()),
                    List.of());
        }

        @Override
        public StepOutline fillGaps(Step.FillGaps step) {
            return plain(
                    "fillGaps",
                    Stream.concat(Stream.of(step.key()), step.bounds().stream()).toArray(Node[]::new));
        }

        @Override
        public StepOutline orderBy(Step.OrderBy step) {
            return new StepOutline(
                    "orderBy", () -> Formula.order(step.order()), SortKey.values(step.order()), List.of());
        }

        @Override
        public StepOutline versions(Step.Versions step) {
            return plain("versions", step.key());
        }

        @Override
        public StepOutline lateness(Step.Lateness step) {
            return new StepOutline(
                    "watermark",
                    () -> (step.keepsLate() ? "keeps" : "drops") + " rows late for " + Formula.of(step.key()),
                    List.of(step.time(), step.key()),
                    List.of(step.source()));
        }
    }
}
