package dev.edk.dsl;

import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.ImmutableStep;
import dev.edk.internal.graph.step.JoinKind;
import dev.edk.internal.graph.step.Step;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Makes the step of a join. {@code matching} says how its rows match. */
record Joining<R extends Row, Q extends Row>(
        CollectionPipeline<R> left,
        JoinKind kind,
        CollectionStream<Q> right,
        BiFunction<Binder, ImmutableStep.Join, ImmutableStep.Join> matching) {
    private Joining<R, Q> and(BiFunction<Binder, ImmutableStep.Join, ImmutableStep.Join> more) {
        return new Joining<>(left, kind, right, (binder, step) -> more.apply(binder, matching.apply(binder, step)));
    }

    Joining<R, Q> on(Function<R, ? extends Expr<?>> leftKey, Function<Q, ? extends Expr<?>> rightKey) {
        return and((binder, step) -> step.withOn(matches(binder, leftKey, rightKey)));
    }

    Joining<R, Q> asOf(Function<R, ? extends Expr<?>> leftTime, Function<Q, ? extends Expr<?>> rightTime) {
        return and((binder, step) ->
                step.withAsOf(matches(binder, leftTime, rightTime).get(0)));
    }

    Joining<R, Q> where(BiFunction<R, Q, BooleanExpr> condition) {
        return and((binder, step) ->
                step.withCondition(binder.close(condition.apply(left.input(binder), rightRow(binder, false)))));
    }

    List<Step.Match> matches(
            Binder binder, Function<R, ? extends Expr<?>> leftKey, Function<Q, ? extends Expr<?>> rightKey) {
        return JoinKeys.paired(
                binder.close(leftKey.apply(left.input(binder))), binder.close(rightKey.apply(rightRow(binder, false))));
    }

    private Q rightRow(Binder binder, boolean missing) {
        int stage = left.part.visible().stage();
        return binder.rows(
                right.model(),
                right.part.seen(),
                right.part.read(),
                name -> EarlierRows.withinJoin(stage, name),
                Optional.of(Scope.HAS_RIGHT).filter(side -> missing));
    }

    /** The right side is the first stream that the step reads. */
    private ImmutableStep.Join step(Binder binder) {
        return matching.apply(
                binder,
                ImmutableStep.Join.of(
                        Caller.location(),
                        kind,
                        binder.read(right.part),
                        List.of(),
                        Optional.empty(),
                        Optional.empty()));
    }

    CollectionPipeline<R> filtering() {
        return left.with(left.part.then(this::step));
    }

    <O extends Row> CollectionPipeline<O> into(BiFunction<R, Q, O> row) {
        Output<O> output = new Output<>();
        return new CollectionPipeline<>(
                left.part.then(binder -> {
                    ImmutableStep.Join step = step(binder);
                    R ours = binder.rows(
                            left.model(),
                            left.part.ancestry(),
                            left.part.visible(),
                            name -> name,
                            Optional.of(Scope.HAS_LEFT).filter(side -> kind.keepsUnmatchedRight()));
                    Q theirs = rightRow(binder, kind.keepsUnmatchedLeft());
                    return step.withValue(output.keepRow(binder, row.apply(ours, theirs)));
                }),
                output,
                left.watermark);
    }
}
