package dev.edk.dsl;

import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.ImmutableStep;
import dev.edk.internal.graph.step.Level;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/** A pipeline whose result so far is a collection. Each step calls its lambdas once, with rows that stand for all rows. */
public final class CollectionPipeline<R extends Row> extends JoinSteps<R> {
    CollectionPipeline(Part part, Supplier<R> model, Optional<Watermark> watermark) {
        super(part, model, watermark);
    }

    @SuppressWarnings("unchecked")
    public CollectionStream<R> outputStream() {
        // Nothing reads the model of a broken stream.
        return new CollectionStream<>(part, part.problems().isEmpty() ? model.get() : (R) new Row(), watermark);
    }

    private CollectionPipeline<R> with(Part next) {
        return new CollectionPipeline<>(next, model, watermark);
    }

    /** Keeps the rows where the condition is true, and drops those where it is false or null. */
    public CollectionPipeline<R> filter(Function<R, BooleanExpr> condition) {
        return with(part.then(
                binder -> ImmutableStep.Filter.of(Caller.location(), binder.close(condition.apply(input(binder))))));
    }

    /** Replaces each row, under its key. */
    public <O extends Row> CollectionPipeline<O> select(Function<R, O> row) {
        Output<O> output = new Output<>();
        return new CollectionPipeline<>(
                part.then(binder ->
                        ImmutableStep.Select.of(Caller.location(), output.keepRow(binder, row.apply(input(binder))))),
                output,
                watermark);
    }

    /** Summarises all rows into one value, even if there are none. */
    public <O extends Expr<?>> ValuePipeline<O> aggregate(Function<R, O> summary) {
        Output<O> output = new Output<>();
        return new ValuePipeline<>(
                part.then(binder -> ImmutableStep.Aggregate.of(
                        Caller.location(), Optional.empty(), output.keep(binder, summary.apply(input(binder))))),
                output);
    }

    /** Summarises each group into a row, keyed by the group. Null is a group like any other. */
    public <O extends Row> CollectionPipeline<O> aggregate(
            Function<R, ? extends Expr<?>> group, Function<R, O> summary) {
        return Grouping.aggregate(this, group::apply, (R row, Expr<?> key) -> summary.apply(row));
    }

    /** As {@link #aggregate(Function, Function)}, with the typed key at hand. */
    public <K extends Expr<?>, O extends Row> CollectionPipeline<O> aggregate(
            Function<R, K> group, BiFunction<R, K, O> summary) {
        return Grouping.aggregate(this, group, summary);
    }

    /**
     * Summarises each cell, each row, each column and the whole, all from the input's rows. The key is {row, column, margin},
     * where margin is "cell", "row", "column" or "grand", and the side that a margin spans is null.
     */
    public <O extends Row> CollectionPipeline<O> crosstab(
            Function<R, ? extends Expr<?>> row, Function<R, ? extends Expr<?>> column, Function<R, O> summary) {
        return Grouping.crosstab(this, row, column, summary);
    }

    /** As {@link #crosstab(Function, Function, Function)}, and then gives each result its margins, from which to take shares. */
    public <S extends Row, O extends Row> CollectionPipeline<O> crosstab(
            Function<R, ? extends Expr<?>> row,
            Function<R, ? extends Expr<?>> column,
            Function<R, S> summary,
            BiFunction<S, Margins<S>, O> shares) {
        return crosstab(row, column, summary).select(cell -> shares.apply(cell, new Margins<>(cell)));
    }

    /** One row for each group, with the group's columns and a column for each declared value. A row with any other value fails the deploy. */
    public CollectionPipeline<Row> pivot(
            Function<R, ? extends Expr<?>> group,
            Function<R, StringExpr> column,
            List<String> values,
            Function<R, ? extends Expr<?>> cell) {
        return Reshaping.pivot(this, group, column, values, cell);
    }

    /** One row for each of the listed columns, null or not, given its name and its value. The key is {parent, item}, with the name as item. */
    public <V extends Expr<V>, O extends Row> CollectionPipeline<O> unpivot(
            Function<R, List<V>> columns, TriFunction<R, StringExpr, V, O> row) {
        return disaggregate(fields -> Reshaping.byName(columns.apply(fields)), row);
    }

    /** One row for each element of an array or a set, or each value of a dict, keyed {parent, item}. A null or empty one gives no rows. */
    public <K extends Expr<?>, I extends Expr<?>, O extends Row> CollectionPipeline<O> disaggregate(
            Function<R, ? extends ContainerExpr<?, K, I>> items, BiFunction<R, I, O> row) {
        return Reshaping.disaggregate(
                part, model, items, (R fields, K key, I item) -> row.apply(fields, item), watermark);
    }

    /** As {@link #disaggregate(Function, BiFunction)}, with the index, the element or the dict key at hand. */
    public <K extends Expr<?>, I extends Expr<?>, O extends Row> CollectionPipeline<O> disaggregate(
            Function<R, ? extends ContainerExpr<?, K, I>> items, TriFunction<R, K, I, O> row) {
        return Reshaping.disaggregate(part, model, items, row, watermark);
    }

    /** Adds the rows of other streams with the same columns. The new column holds each row's label, and the key is {source, key}. */
    public CollectionPipeline<R> concatenate(
            String column, String label, Map<String, ? extends CollectionStream<?>> others) {
        return with(part.then(binder -> {
            Map<String, String> streams = new TreeMap<>();
            new TreeMap<>(others).forEach((name, stream) -> streams.put(name, binder.read(stream.part)));
            return ImmutableStep.Concatenate.of(Caller.location(), column, label, streams);
        }));
    }

    /** Gives each row its neighbour so many places later in its group, or earlier if negative. Past the edge the neighbour is null. */
    public <O extends Row> CollectionPipeline<O> offset(
            Function<R, ? extends Expr<?>> group,
            Function<R, ? extends Sortable> order,
            int places,
            BiFunction<R, R, O> row) {
        return select(fields -> {
            R neighbour = places < 0 ? Analytics.Lag(fields, -places) : Analytics.Lead(fields, places);
            return row.apply(
                    fields,
                    Calls.like(
                            fields,
                            neighbour
                                    .over(Analytics.PartitionBy(group.apply(fields))
                                            .orderBy(order.apply(fields)))
                                    .node()));
        });
    }

    /** Of rows that are equal, keeps the one with the smallest key. */
    public CollectionPipeline<R> distinct() {
        return distinct(row -> row);
    }

    /** Of rows that agree on a value, keeps the one with the smallest key. */
    public CollectionPipeline<R> distinct(Function<R, ? extends Expr<?>> value) {
        return topBy(value, row -> Order.by(), 1);
    }

    /** Keeps the first rows of each group in an order, ties going by row key. For the greatest, order by {@code descending()}. */
    public CollectionPipeline<R> topBy(
            Function<R, ? extends Expr<?>> group, Function<R, ? extends Sortable> order, long count) {
        return with(part.then(binder -> {
            R row = input(binder);
            return ImmutableStep.TopBy.of(
                    Caller.location(),
                    Nodes.spread(binder.close(group.apply(row))),
                    binder.closeOrder(order.apply(row)),
                    count);
        }));
    }

    /** Keeps the first rows of all. */
    public CollectionPipeline<R> topBy(Function<R, ? extends Sortable> order, long count) {
        return with(part.then(binder -> ImmutableStep.TopBy.of(
                Caller.location(), List.of(), binder.closeOrder(order.apply(input(binder))), count)));
    }

    /** Keeps the row with the greatest order for each key; a null order loses to any other. A null or blank key, or a tie between rows that differ, fails the deploy. */
    public CollectionPipeline<R> latestBy(Function<R, ? extends Expr<?>> key, Function<R, ? extends Expr<?>> order) {
        return with(part.then(binder -> ImmutableStep.LatestBy.of(
                Caller.location(), binder.close(key.apply(input(binder))), binder.close(order.apply(input(binder))))));
    }

    /** Gives the rows a new key. A duplicate fails the deploy. */
    public CollectionPipeline<R> keyBy(Function<R, ? extends Expr<?>> key) {
        return with(
                part.then(binder -> ImmutableStep.KeyBy.of(Caller.location(), binder.close(key.apply(input(binder))))));
    }

    /** Fails the deploy for each row where the condition is true. The first messages in key order are shown, with the count of all. */
    public CollectionPipeline<R> errorEvery(Function<R, BooleanExpr> condition, Function<R, StringExpr> message) {
        return with(Checks.each(part, model, Level.ERROR, condition, message));
    }

    /** Fails the deploy if a condition on the whole collection, written with aggregations, is true. */
    public CollectionPipeline<R> error(Function<R, BooleanExpr> condition, Function<R, StringExpr> message) {
        return with(Checks.summary(part, model, Level.ERROR, condition, message));
    }

    /** Warns for each row where the condition is true. The first messages in key order are shown, with the count of all. */
    public CollectionPipeline<R> warnEvery(Function<R, BooleanExpr> condition, Function<R, StringExpr> message) {
        return with(Checks.each(part, model, Level.WARNING, condition, message));
    }

    /** Warns if a condition on the whole collection, written with aggregations, is true. */
    public CollectionPipeline<R> warn(Function<R, BooleanExpr> condition, Function<R, StringExpr> message) {
        return with(Checks.summary(part, model, Level.WARNING, condition, message));
    }

    /** Logs for each row where the condition is true. The first messages in key order are shown, with the count of all. */
    public CollectionPipeline<R> logEvery(Function<R, BooleanExpr> condition, Function<R, StringExpr> message) {
        return with(Checks.each(part, model, Level.LOG, condition, message));
    }

    /** Logs if a condition on the whole collection, written with aggregations, is true. */
    public CollectionPipeline<R> log(Function<R, BooleanExpr> condition, Function<R, StringExpr> message) {
        return with(Checks.summary(part, model, Level.LOG, condition, message));
    }
}
