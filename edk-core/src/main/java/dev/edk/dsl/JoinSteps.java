package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Text;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.step.ImmutableStep;
import dev.edk.internal.graph.step.JoinKind;
import dev.edk.internal.graph.step.Step;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The joins of a {@link CollectionPipeline}. Null keys never match, a compound key is a {@link Row}, and every join counts its unmatched rows. */
public abstract sealed class JoinSteps<R extends Row> extends TemplatePart permits CollectionPipeline {
    final Part part;
    final Supplier<R> model;
    final Optional<Watermark> watermark;

    JoinSteps(Part part, Supplier<R> model, Optional<Watermark> watermark) {
        this.part = part;
        this.model = model;
        this.watermark = watermark;
    }

    final R input(Binder binder) {
        return binder.input(model.get(), part.type());
    }

    /** Keeps the rows that have a match, under their keys. A second match fails the deploy. */
    public final <Q extends Row, K extends Expr<K>, O extends Row> CollectionPipeline<O> innerJoin(
            CollectionStream<Q> right, Function<R, K> leftKey, Function<Q, K> rightKey, BiFunction<R, Q, O> row) {
        return joined(right, binder -> matching(binder, JoinKind.INNER, right, leftKey, rightKey), row);
    }

    /** Keeps every row, with a null right row where none matches. A second match fails the deploy. */
    public final <Q extends Row, K extends Expr<K>, O extends Row> CollectionPipeline<O> leftJoin(
            CollectionStream<Q> right, Function<R, K> leftKey, Function<Q, K> rightKey, BiFunction<R, Q, O> row) {
        return joined(right, binder -> matching(binder, JoinKind.LEFT, right, leftKey, rightKey), row);
    }

    /** Gives every row its one match. No match, or a second, fails the deploy. */
    public final <Q extends Row, K extends Expr<K>, O extends Row> CollectionPipeline<O> lookup(
            CollectionStream<Q> right, Function<R, K> leftKey, Function<Q, K> rightKey, BiFunction<R, Q, O> row) {
        return joined(right, binder -> matching(binder, JoinKind.LOOKUP, right, leftKey, rightKey), row);
    }

    /** Keeps every right row under its key, with a null left row where none matches. A second match fails the deploy. */
    public final <Q extends Row, K extends Expr<K>, O extends Row> CollectionPipeline<O> rightJoin(
            CollectionStream<Q> right, Function<R, K> leftKey, Function<Q, K> rightKey, BiFunction<R, Q, O> row) {
        return joined(right, binder -> matching(binder, JoinKind.RIGHT, right, leftKey, rightKey), row);
    }

    /** Keeps every row of both sides, keyed {left, right}. A second match on either side fails the deploy. */
    public final <Q extends Row, K extends Expr<K>, O extends Row> CollectionPipeline<O> outerJoin(
            CollectionStream<Q> right, Function<R, K> leftKey, Function<Q, K> rightKey, BiFunction<R, Q, O> row) {
        return joined(right, binder -> matching(binder, JoinKind.OUTER, right, leftKey, rightKey), row);
    }

    /** Gives a row for each matching pair, keyed {left, right}. */
    public final <Q extends Row, K extends Expr<K>, O extends Row> CollectionPipeline<O> innerJoinMany(
            CollectionStream<Q> right, Function<R, K> leftKey, Function<Q, K> rightKey, BiFunction<R, Q, O> row) {
        return joined(right, binder -> matching(binder, JoinKind.INNER_MANY, right, leftKey, rightKey), row);
    }

    /** Gives a row for each matching pair and for each left row without a match, keyed {left, right}. */
    public final <Q extends Row, K extends Expr<K>, O extends Row> CollectionPipeline<O> leftJoinMany(
            CollectionStream<Q> right, Function<R, K> leftKey, Function<Q, K> rightKey, BiFunction<R, Q, O> row) {
        return joined(right, binder -> matching(binder, JoinKind.LEFT_MANY, right, leftKey, rightKey), row);
    }

    /** Looks up the right row with the same key and the latest time at or before the row's. No such row, or two at that time, fails the deploy. */
    public final <Q extends Row, K extends Expr<K>, T extends ScalarExpr<T, ?>, O extends Row>
            CollectionPipeline<O> asOfJoin(
                    CollectionStream<Q> right,
                    Function<R, K> leftKey,
                    Function<Q, K> rightKey,
                    Function<R, T> leftTime,
                    Function<Q, T> rightTime,
                    BiFunction<R, Q, O> row) {
        return joined(
                right,
                binder -> asOf(
                        binder,
                        matching(binder, JoinKind.LOOKUP, right, leftKey, rightKey),
                        right,
                        leftTime,
                        rightTime),
                row);
    }

    /** As {@link #asOfJoin}, with a null right row for a miss. */
    public final <Q extends Row, K extends Expr<K>, T extends ScalarExpr<T, ?>, O extends Row>
            CollectionPipeline<O> leftAsOfJoin(
                    CollectionStream<Q> right,
                    Function<R, K> leftKey,
                    Function<Q, K> rightKey,
                    Function<R, T> leftTime,
                    Function<Q, T> rightTime,
                    BiFunction<R, Q, O> row) {
        return joined(
                right,
                binder -> asOf(
                        binder, matching(binder, JoinKind.LEFT, right, leftKey, rightKey), right, leftTime, rightTime),
                row);
    }

    /** Keeps the rows that have a match, however many. */
    public final <Q extends Row, K extends Expr<K>> CollectionPipeline<R> semiJoin(
            CollectionStream<Q> right, Function<R, K> leftKey, Function<Q, K> rightKey) {
        return new CollectionPipeline<>(
                part.then(binder -> matching(binder, JoinKind.SEMI, right, leftKey, rightKey)), model, watermark);
    }

    /** Keeps the rows that have no match. */
    public final <Q extends Row, K extends Expr<K>> CollectionPipeline<R> antiJoin(
            CollectionStream<Q> right, Function<R, K> leftKey, Function<Q, K> rightKey) {
        return new CollectionPipeline<>(
                part.then(binder -> matching(binder, JoinKind.ANTI, right, leftKey, rightKey)), model, watermark);
    }

    private <Q extends Row> Q other(Binder binder, CollectionStream<Q> right) {
        return binder.rows(right.model, right.part.type(), Scope.RIGHT, Scope.RIGHT_KEY);
    }

    private <Q extends Row> ImmutableStep.Join matching(
            Binder binder,
            JoinKind kind,
            CollectionStream<Q> right,
            Function<R, ? extends Expr<?>> leftKey,
            Function<Q, ? extends Expr<?>> rightKey) {
        String stream = binder.read(right.part);
        Node left = binder.close(leftKey.apply(input(binder)));
        Node other = binder.close(rightKey.apply(other(binder, right)));
        return ImmutableStep.Join.of(
                Caller.location(), kind, stream, matches(left, other), Optional.empty(), Optional.empty());
    }

    /** Pairs the parts of compound keys by position. A name that stands at two positions could also be meant to pair with itself. */
    private static List<Step.Match> matches(Node left, Node right) {
        if (left.type().kind() != Kind.STRUCT || right.type().kind() != Kind.STRUCT) {
            return List.of(new Step.Match(left, right));
        }
        List<String> lefts = left.type().names();
        List<String> rights = right.type().names();
        String keys = "The keys " + Text.quoteAll(lefts) + " and " + Text.quoteAll(rights);
        if (lefts.size() != rights.size()) {
            throw Code.TYPE_MISMATCH
                    .because(keys + " do not line up.")
                    .withHelp("List the same number of parts, in the same order.")
                    .error();
        }
        if (lefts.stream().anyMatch(name -> rights.contains(name) && rights.indexOf(name) != lefts.indexOf(name))) {
            throw Code.TYPE_MISMATCH
                    .because(keys + " have the same names in another order, so they could pair by name or by position.")
                    .withHelp("To pair equal names, write the right key as r -> " + alignedByName(lefts, rights)
                            + ". To pair by position, give its parts the left's names: r -> " + renamed(right, lefts)
                            + ".")
                    .error();
        }
        return IntStream.range(0, lefts.size())
                .boxed()
                .flatMap(i -> matches(Nodes.get(left, lefts.get(i)), Nodes.get(right, rights.get(i))).stream())
                .toList();
    }

    private static String alignedByName(List<String> lefts, List<String> rights) {
        Iterator<String> others =
                rights.stream().filter(name -> !lefts.contains(name)).iterator();
        return lefts.stream()
                .map(name -> "r." + (rights.contains(name) ? name : others.next()))
                .collect(Collectors.joining(", ", "Row.of(", ")"));
    }

    private static String renamed(Node key, List<String> names) {
        List<String> own = key.type().names();
        return IntStream.range(0, own.size())
                .mapToObj(i ->
                        Calls.untyped(Nodes.get(key, own.get(i))).getClass().getSimpleName() + " " + names.get(i)
                                + " = r." + own.get(i) + "; ")
                .collect(Collectors.joining("", "new Row() { ", "}"));
    }

    private <Q extends Row, O extends Row> CollectionPipeline<O> joined(
            CollectionStream<Q> right, Function<Binder, ImmutableStep.Join> matching, BiFunction<R, Q, O> row) {
        Output<O> output = new Output<>();
        return new CollectionPipeline<>(
                part.then(binder -> {
                    ImmutableStep.Join step = matching.apply(binder);
                    R left = binder.input(model.get(), step.kind().left(part.type()));
                    Q other = binder.rows(
                            right.model, step.kind().right(right.part.type()), Scope.RIGHT, Scope.RIGHT_KEY);
                    if (step.kind().keepsUnmatchedRight()) {
                        left.presentIf(binder.variable(Scope.HAS_LEFT, Type.BOOLEAN));
                    }
                    if (step.kind().keepsUnmatchedLeft()) {
                        other.presentIf(binder.variable(Scope.HAS_RIGHT, Type.BOOLEAN));
                    }
                    return step.withValue(output.keepRow(binder, row.apply(left, other)));
                }),
                output,
                watermark);
    }

    private <Q extends Row> ImmutableStep.Join asOf(
            Binder binder,
            ImmutableStep.Join step,
            CollectionStream<Q> right,
            Function<R, ? extends Expr<?>> leftTime,
            Function<Q, ? extends Expr<?>> rightTime) {
        return step.withAsOf(new Step.Match(
                binder.close(leftTime.apply(input(binder))), binder.close(rightTime.apply(other(binder, right)))));
    }

    @Override
    final List<Part> parts() {
        return List.of(part);
    }
}
