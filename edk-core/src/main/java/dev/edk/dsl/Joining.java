package dev.edk.dsl;

import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.step.join.JoinKind;
import dev.edk.internal.step.join.JoinStep;
import dev.edk.internal.step.join.KeyMatch;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Makes the step of a join. {@code matching} says how its rows match. */
record Joining<R extends Row, Q extends Row>(
        CollectionPipeline<R> left,
        JoinKind kind,
        CollectionStream<Q> right,
        BiFunction<Binder, JoinStep, JoinStep> matching) {
    private Joining<R, Q> and(BiFunction<Binder, JoinStep, JoinStep> more) {
        return new Joining<>(left, kind, right, (binder, step) -> more.apply(binder, matching.apply(binder, step)));
    }

    Joining<R, Q> on(Function<R, ? extends Expr<?>> leftKey, Function<Q, ? extends Expr<?>> rightKey) {
        return and((binder, step) -> step.matching(matches(binder, leftKey, rightKey), step.asOf(), step.condition()));
    }

    Joining<R, Q> asOf(Function<R, ? extends Expr<?>> leftTime, Function<Q, ? extends Expr<?>> rightTime) {
        return and((binder, step) -> step.matching(
                step.on(), matches(binder, leftTime, rightTime).stream().findFirst(), step.condition()));
    }

    Joining<R, Q> where(BiFunction<R, Q, BooleanExpr> condition) {
        return and((binder, step) -> step.matching(
                step.on(),
                step.asOf(),
                Optional.of(binder.close(condition.apply(left.input(binder), rightRow(binder, false))))));
    }

    List<KeyMatch> matches(
            Binder binder, Function<R, ? extends Expr<?>> leftKey, Function<Q, ? extends Expr<?>> rightKey) {
        return JoinKeys.paired(
                binder.close(leftKey.apply(left.input(binder))), binder.close(rightKey.apply(rightRow(binder, false))));
    }

    private Q rightRow(Binder binder, boolean missing) {
        int stage = left.draft.visible().stage();
        return binder.rows(
                right.model(),
                right.draft.ancestryForReaders(),
                right.draft.visibleToReaders(),
                name -> EarlierRows.withinJoin(stage, name),
                Optional.of(Scope.HAS_RIGHT).filter(side -> missing));
    }

    /** The right side is the first stream that the step reads. */
    private JoinStep step(Binder binder) {
        String other = binder.read(right.draft);
        var unmatched = new JoinStep(
                Caller.location(), kind, other, List.of(), Optional.empty(), Optional.empty(), Optional.empty());
        return matching.apply(binder, unmatched);
    }

    CollectionPipeline<R> filtering() {
        return left.with(left.draft.then(this::step));
    }

    <O extends Row> CollectionPipeline<O> into(BiFunction<R, Q, O> row) {
        OutputModel<O> output = new OutputModel<>();
        StreamDraft joined = left.draft.then(binder -> {
            JoinStep step = step(binder);
            Optional<String> present = Optional.of(Scope.HAS_LEFT).filter(side -> kind.keepsUnmatchedRight());
            R ours = binder.rows(left.model(), left.draft.ancestry(), left.draft.visible(), name -> name, present);
            Q theirs = rightRow(binder, kind.keepsUnmatchedLeft());
            return step.into(output.keepRow(binder, row.apply(ours, theirs)));
        });
        return new CollectionPipeline<>(joined, output, left.watermark);
    }
}
