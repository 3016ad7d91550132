package dev.edk.internal.pipeline.refresh;

import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.step.check.CheckStep;
import dev.edk.internal.step.join.JoinStep;
import dev.edk.internal.step.pick.KeyByStep;
import dev.edk.internal.step.pick.LatestByStep;
import dev.edk.internal.step.pick.TopByStep;
import dev.edk.internal.step.row.DisaggregateStep;
import dev.edk.internal.step.summary.AggregateStep;
import dev.edk.internal.step.summary.CrosstabStep;
import dev.edk.internal.step.summary.LatenessStep;
import dev.edk.internal.step.summary.RollupStep;
import dev.edk.internal.step.time.FillGapsStep;
import dev.edk.internal.step.time.VersionsStep;
import dev.edk.internal.text.Text;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** How far a change to one of a step's input rows reaches. {@code keys} are those of KEYS and GROUPS, and {@code why} completes a sentence for ALL. */
record StepReach(StepReach.Extent extent, List<Node> keys, String why) {
    enum Extent {
        /** To what comes of that row. */
        ROW,
        /** To the rows that share its keys, each of which stays a row of its own. */
        KEYS,
        /** To partial results that merge. */
        STATES,
        /** To the summaries of the groups that share its keys. */
        GROUPS,
        ALL
    }

    private static final String ALL_ROWS = "compares the rows of all files";

    private static StepReach of(Extent extent, List<Node> keys) {
        return new StepReach(extent, keys, "");
    }

    private static StepReach all(Step step, String what, String why) {
        return new StepReach(Extent.ALL, List.of(), what + " at " + step.at() + " " + why);
    }

    private static StepReach all(Step step, String why) {
        return all(step, "the " + step.name(), why);
    }

    /** The author's own aggregation merges in the order of the rows, which only {@code inFileOrder} can follow. */
    static StepReach of(Step step, boolean inFileOrder) {
        List<Node> nodes = step.nodes().toList();
        if (step instanceof AggregateStep
                || step instanceof CrosstabStep
                || step instanceof RollupStep
                || (step instanceof CheckStep check && check.summary())) {
            return summary(step, nodes, inFileOrder);
        }
        if (step instanceof JoinStep join && join.kind().keepsUnmatchedRight()) {
            return all(step, "keeps the right rows that no file matches");
        }
        if (step instanceof LatenessStep || step instanceof FillGapsStep || step instanceof VersionsStep) {
            return all(step, ALL_ROWS);
        }
        List<List<Node>> partitions = Stream.concat(
                        ownKeys(step).stream(),
                        nodes.stream()
                                .filter(Node.Over.class::isInstance)
                                .map(over -> leaves(((Node.Over) over).partition())))
                .toList();
        if (partitions.isEmpty()) {
            return of(Extent.ROW, List.of());
        }
        List<Node> shared = partitions.get(0).stream()
                .filter(key -> plain(key) && partitions.stream().allMatch(keys -> keys.contains(key)))
                .distinct()
                .toList();
        return shared.isEmpty() || step instanceof JoinStep || step instanceof DisaggregateStep
                ? all(step, ALL_ROWS)
                : of(Extent.KEYS, shared);
    }

    private static Optional<List<Node>> ownKeys(Step step) {
        if (step instanceof LatestByStep latest) {
            return Optional.of(leaves(List.of(latest.key())));
        }
        if (step instanceof TopByStep top) {
            return Optional.of(leaves(top.group()));
        }
        return step instanceof KeyByStep keyBy ? Optional.of(leaves(List.of(keyBy.key()))) : Optional.empty();
    }

    private static StepReach summary(Step step, List<Node> nodes, boolean inFileOrder) {
        Optional<Node> whole =
                nodes.stream().filter(node -> !merges(node, inFileOrder)).findFirst();
        if (whole.isEmpty()) {
            return of(Extent.STATES, List.of());
        }
        Optional<Node> acrossGroups = nodes.stream()
                .filter(node -> node instanceof Node.Over
                        || (reach(node) == Grouper.Reach.ALL_ROWS && ((Node.Call) node).function() != Grouper.SESSION))
                .findFirst();
        List<Node> keys = step instanceof AggregateStep aggregate && acrossGroups.isEmpty()
                ? leaves(aggregate.key().stream().toList()).stream()
                        .filter(StepReach::plain)
                        .distinct()
                        .toList()
                : List.of();
        return keys.isEmpty()
                ? all(step, Text.shorten(Formula.of(acrossGroups.orElse(whole.get())), 80), "does not merge")
                : of(Extent.GROUPS, keys);
    }

    private static boolean merges(Node node, boolean inFileOrder) {
        if (node instanceof Node.Aggregate aggregate) {
            return aggregate.function() == Aggregation.CUSTOM
                    ? inFileOrder
                            && Nodes.operands(aggregate.operands()).code(1).merges()
                    : aggregate.function().merge() == Aggregation.Merge.MERGES;
        }
        return !(node instanceof Node.Over) && reach(node) != Grouper.Reach.ALL_ROWS;
    }

    private static Grouper.Reach reach(Node node) {
        return node instanceof Node.Call call && call.function() instanceof Grouper grouper
                ? grouper.reach()
                : Grouper.Reach.ROW;
    }

    /** Whether a row has one value of it, which no other row changes. The author's own grouper has effects beyond its value. */
    private static boolean plain(Node key) {
        return Nodes.all(key).noneMatch(node -> node instanceof Node.Over || reach(node) != Grouper.Reach.ROW)
                && Nodes.groupers(key).stream()
                        .noneMatch(call -> call.function().runsCode());
    }

    private static List<Node> leaves(List<Node> keys) {
        return keys.stream()
                .flatMap(key -> key instanceof Node.Struct struct ? leaves(struct.values()).stream() : Stream.of(key))
                .toList();
    }
}
