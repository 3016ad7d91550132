package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.step.join.AncestorsStep;
import dev.edk.internal.step.join.JoinKind;
import dev.edk.internal.step.pick.KeyByStep;
import dev.edk.internal.step.pick.LatestByStep;
import dev.edk.internal.step.pick.TopByStep;
import dev.edk.internal.step.row.FilterStep;
import dev.edk.internal.step.row.OrderByStep;
import dev.edk.internal.step.row.SelectStep;
import dev.edk.internal.step.stack.ConcatenateStep;
import dev.edk.internal.step.stack.UnionStep;
import dev.edk.internal.step.time.VersionsStep;
import dev.edk.type.Type;
import java.time.LocalDate;
import java.time.temporal.TemporalUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * Rows under unique keys. A step on a stream gives steps without a name, which are not stored and go wherever a stream goes. Each step calls
 * its lambdas once, with rows that stand for all rows.
 */
public sealed class CollectionStream<R extends Row> extends SummarySteps<R>
        permits CollectionPipeline, VersionedStream {
    CollectionStream(StreamDraft draft, Supplier<R> model, Optional<Watermark> watermark) {
        super(draft, model, watermark);
    }

    @Override
    CollectionPipeline<R> open() {
        return with(draft.startPipeline(draft.name(), false, Caller.location(), false, Map.of()));
    }

    /** The full name, as in "Pipeline.Totals". */
    public final String name() {
        return draft.name();
    }

    /** The whole collection as one dict, for use in any lambda. Each lookup searches it, so join a large collection instead. */
    public final DictExpr<Expr<?>, R> value() {
        return new DictExpr<>(new Binder.Read(draft), keyModel(), model());
    }

    /** As {@link #value()}, with typed keys, as in {@code value(StringExpr.class)}. */
    public final <K extends Expr<?>> DictExpr<K, R> value(Class<K> key) {
        return new DictExpr<>(new Binder.Read(draft), Expressions.keyAs(keyModel(), key), model());
    }

    private Expr<?> keyModel() {
        return Calls.untyped(Calls.blank(draft.type().key().orElseThrow()));
    }

    /**
     * The row of this stream that another row has come from, through steps or a join, as a table's name is in SQL. It
     * reaches back through the steps of one pipeline; past a named pipeline to the columns that it kept; and past an
     * {@code aggregate} to those of the key. It is null where an outer join found no row.
     * <pre>{@code
     * orders.leftJoin(customers, f -> f.customer, c -> c.customer)
     *         .filter(f -> customers.of(f).region.equalTo("North"))
     * }</pre>
     */
    public final R of(Row row) {
        return row.earlier().of(this);
    }

    /** A second handle on the same rows, to tell them apart with {@link #of} where a stream is joined twice. */
    public final CollectionStream<R> alias() {
        return new CollectionStream<>(draft.alias(), model, watermark);
    }

    /**
     * Picks a record's columns by name, from the row or else its key, and so gives a type that methods and fields can
     * declare. Types are checked at this call. A null or a decimal that the record does not allow fails the deploy.
     * <pre>{@code orders.as(SaleFields.TYPE)}</pre>
     */
    public final <O extends Row> CollectionPipeline<O> as(RowType<O, ?> type) {
        return new RowContract<>(open(), type).apply();
    }

    /**
     * Keeps the rows where the condition is true, and drops those where it is false or null.
     * <pre>{@code orders.filter(f -> f.qty.greaterThan(1))}</pre>
     */
    public final CollectionPipeline<R> filter(Function<R, BooleanExpr> condition) {
        return with(then((binder, fields) -> new FilterStep(Caller.location(), binder.close(condition.apply(fields)))));
    }

    /**
     * Replaces each row, under its key.
     * <pre>{@code orders.select(f -> new Row() { DecimalExpr total = f.amount.times(f.qty); })}</pre>
     */
    public final <O extends Row> CollectionPipeline<O> select(Function<R, O> row) {
        OutputModel<O> output = new OutputModel<>();
        return new CollectionPipeline<>(
                then((binder, fields) -> new SelectStep(Caller.location(), output.keepRow(binder, row.apply(fields)))),
                output,
                watermark);
    }

    /**
     * One row for each of the listed columns, null or not, given its name and its value. The key is {parent, item},
     * with the name as item.
     * <pre>{@code orders.unpivot(f -> List.of(f.status, f.zone), (f, name, value) -> Row.of(f.id, name, value))}</pre>
     */
    public final <V extends Expr<V>, O extends Row> CollectionPipeline<O> unpivot(
            Function<R, List<V>> columns, TriFunction<R, StringExpr, V, O> row) {
        return disaggregate(fields -> Reshaping.byName(columns.apply(fields)), row);
    }

    /**
     * One row for each element of an array or a set, or each value of a dict, keyed {parent, item}. A null or empty one
     * gives no rows.
     * <pre>{@code orders.disaggregate(f -> f.tags, (f, item) -> new Row() { StringExpr tag = item; })}</pre>
     */
    public final <K extends Expr<?>, I extends Expr<?>, O extends Row> CollectionPipeline<O> disaggregate(
            Function<R, ? extends ContainerExpr<?, K, I>> items, BiFunction<R, I, O> row) {
        return Reshaping.disaggregate(
                open().draft, model, items, (R fields, K key, I item) -> row.apply(fields, item), watermark);
    }

    /** As {@link #disaggregate(Function, BiFunction)}, with the index, the element or the dict key at hand. */
    public final <K extends Expr<?>, I extends Expr<?>, O extends Row> CollectionPipeline<O> disaggregate(
            Function<R, ? extends ContainerExpr<?, K, I>> items, TriFunction<R, K, I, O> row) {
        return Reshaping.disaggregate(open().draft, model, items, row, watermark);
    }

    /**
     * Adds the rows of other streams with the same columns. The new column holds each row's label, and the key is
     * {source, key}.
     * <pre>{@code orders.concatenate("year", "this", Map.of("last", orders))}</pre>
     */
    public final CollectionPipeline<R> concatenate(
            String column, String label, Map<String, ? extends CollectionStream<?>> others) {
        return with(then((binder, fields) -> {
            Map<String, String> streams = new TreeMap<>();
            new TreeMap<>(others).forEach((name, stream) -> streams.put(name, binder.read(stream.draft)));
            return new ConcatenateStep(Caller.location(), column, label, streams);
        }));
    }

    /**
     * Gives each row its neighbour so many places later in its group, or earlier if negative. Past the edge the
     * neighbour is null.
     * <pre>{@code
     * orders.offset(f -> f.customer, f -> f.day, -1, (f, before) -> Row.of(before.day.daysUntil(f.day)))
     * }</pre>
     */
    public final <O extends Row> CollectionPipeline<O> offset(
            Function<R, ? extends Expr<?>> group,
            Function<R, ? extends Sortable> order,
            int places,
            BiFunction<R, R, O> row) {
        return select(fields -> {
            R neighbour = places < 0 ? Analytics.Lag(fields, -places) : Analytics.Lead(fields, places);
            Partition partition = Analytics.PartitionBy(group.apply(fields)).orderBy(order.apply(fields));
            return row.apply(
                    fields, Calls.like(fields, neighbour.over(partition).node()));
        });
    }

    /**
     * Of rows that are equal, keeps the one with the smallest key.
     * <pre>{@code orders.select(f -> Row.of(f.status)).distinct()}</pre>
     */
    public final CollectionPipeline<R> distinct() {
        return distinct(row -> row);
    }

    /**
     * Of rows that agree on a value, keeps the one with the smallest key.
     * <pre>{@code orders.distinct(f -> f.customer)}</pre>
     */
    public final CollectionPipeline<R> distinct(Function<R, ? extends Expr<?>> value) {
        return topBy(value, row -> Order.by(), 1);
    }

    /**
     * Keeps the first rows of each group in an order, ties going by row key. For the greatest, order by
     * {@code descending()}.
     * <pre>{@code orders.topBy(f -> f.customer, f -> f.amount.descending(), 3)}</pre>
     */
    public final CollectionPipeline<R> topBy(
            Function<R, ? extends Expr<?>> group, Function<R, ? extends Sortable> order, long count) {
        return with(then((binder, fields) -> new TopByStep(
                Caller.location(),
                Nodes.spread(binder.close(group.apply(fields))),
                binder.closeOrder(order.apply(fields)),
                count)));
    }

    /**
     * Keeps the first rows of all.
     * <pre>{@code orders.topBy(f -> f.amount.descending(), 3)}</pre>
     */
    public final CollectionPipeline<R> topBy(Function<R, ? extends Sortable> order, long count) {
        return with(then((binder, fields) ->
                new TopByStep(Caller.location(), List.of(), binder.closeOrder(order.apply(fields)), count)));
    }

    /**
     * Keeps the row with the greatest order for each key; a null order loses to any other. A null or blank key, or a
     * tie between rows that differ, fails the deploy.
     * <pre>{@code orders.latestBy(f -> f.id, f -> f.placed)}</pre>
     */
    public final CollectionPipeline<R> latestBy(
            Function<R, ? extends Expr<?>> key, Function<R, ? extends Expr<?>> order) {
        return with(then((binder, fields) -> new LatestByStep(
                Caller.location(), binder.close(key.apply(fields)), binder.close(order.apply(fields)))));
    }

    /**
     * Gives the rows a new key. A duplicate fails the deploy.
     * <pre>{@code orders.keyBy(f -> f.id)}</pre>
     */
    public final CollectionPipeline<R> keyBy(Function<R, ? extends Expr<?>> key) {
        return with(then((binder, fields) -> new KeyByStep(Caller.location(), binder.close(key.apply(fields)))));
    }

    /**
     * All rows of this and other streams, in that order, with columns matched by name. The key does not show in flat
     * output.
     * <pre>{@code orders.filter(f -> f.amount.lessThan(0)).union(orders.filter(f -> f.qty.isNull()))}</pre>
     */
    public final CollectionPipeline<R> union(CollectionStream<?>... others) {
        return with(then((binder, fields) -> new UnionStep(
                Caller.location(),
                Arrays.stream(others).map(other -> binder.read(other.draft)).toList())));
    }

    /**
     * The different rows that another stream does not have, as SQL's EXCEPT gives them. Columns are matched by name,
     * those of a key that shows among them, and null equals null.
     * <pre>{@code customers.select(c -> Row.of(c.customer)).except(orders.select(f -> Row.of(f.customer)))}</pre>
     */
    public final <Q extends Row> CollectionPipeline<R> except(CollectionStream<Q> other) {
        return WholeRows.compared(open(), JoinKind.EXCEPT, other);
    }

    /**
     * The different rows that another stream has too. They are compared as in {@link #except}.
     * <pre>{@code customers.select(c -> Row.of(c.customer)).intersect(orders.select(f -> Row.of(f.customer)))}</pre>
     */
    public final <Q extends Row> CollectionPipeline<R> intersect(CollectionStream<Q> other) {
        return WholeRows.compared(open(), JoinKind.INTERSECT, other);
    }

    /**
     * One row for each row and each of its ancestors, itself at depth 0, keyed {row, depth}. A row whose parent is null
     * is at the top. A null or repeated key, a missing parent or a cycle fails the deploy.
     * <pre>{@code
     * customers.ancestors(c -> c.customer, c -> c.parent, (c, above, depth) -> new Row() {
     *     StringExpr customer = c.customer;
     *     StringExpr owner = above.customer;
     * })
     * }</pre>
     */
    public final <K extends Expr<K>, O extends Row> CollectionPipeline<O> ancestors(
            Function<R, K> key, Function<R, K> parentKey, TriFunction<R, R, IntegerExpr, O> row) {
        OutputModel<O> output = new OutputModel<>();
        StreamDraft pairs = then((binder, own) -> {
            Node columns = binder.close(own);
            R ancestor = Calls.like(own, binder.variable(Scope.ITEM, columns.type()));
            IntegerExpr depth = new IntegerExpr(binder.variable(Scope.ITEM_KEY, Type.INTEGER));
            return new AncestorsStep(
                    Caller.location(),
                    JoinKeys.paired(binder.close(parentKey.apply(own)), binder.close(key.apply(own))),
                    columns,
                    output.keepRow(binder, row.apply(own, ancestor, depth)));
        });
        return new CollectionPipeline<>(pairs, output, Optional.empty());
    }

    /**
     * Adds a row for each day, {@linkplain Weeks week}, month, quarter or year without one, between the first and the
     * last date of each group. It is dated on that period's first day, and its other columns are null. The new key is
     * the group and the date, and a duplicate fails the deploy.
     * <pre>{@code orders.fillGaps(f -> f.status, f -> f.day, ChronoUnit.MONTHS)}</pre>
     */
    public final CollectionPipeline<R> fillGaps(
            Function<R, ? extends Expr<?>> group, Function<R, DateExpr> date, TemporalUnit period) {
        return TimeSteps.fillGaps(open(), group, date, period, List.of());
    }

    /** As {@link #fillGaps(Function, Function, TemporalUnit)}, between two dates that are the same for all groups. Rows outside them stay. */
    public final CollectionPipeline<R> fillGaps(
            Function<R, ? extends Expr<?>> group,
            Function<R, DateExpr> date,
            TemporalUnit period,
            DateExpr first,
            DateExpr last) {
        return TimeSteps.fillGaps(open(), group, date, period, List.of(first, last));
    }

    /** As {@link #fillGaps(Function, Function, TemporalUnit)}, between two fixed dates. Rows outside them stay. */
    public final CollectionPipeline<R> fillGaps(
            Function<R, ? extends Expr<?>> group,
            Function<R, DateExpr> date,
            TemporalUnit period,
            LocalDate first,
            LocalDate last) {
        return fillGaps(group, date, period, Expressions.Const(first), Expressions.Const(last));
    }

    /** As {@link #fillGaps(Function, Function, TemporalUnit)}, with all rows in one group. */
    public final CollectionPipeline<R> fillGaps(Function<R, DateExpr> date, TemporalUnit period) {
        return fillGaps(row -> new Row(), date, period);
    }

    /**
     * The order in which {@code stream get}, sinks and the library give the rows; null comes last, and ties go by key.
     * It lasts through later steps that keep rows or make one from each, and is not seen by other pipelines.
     * <pre>{@code orders.orderBy(f -> Order.by(f.status, f.amount.descending()))}</pre>
     */
    public final CollectionPipeline<R> orderBy(Function<R, ? extends Sortable> order) {
        return with(
                then((binder, fields) -> new OrderByStep(Caller.location(), binder.closeOrder(order.apply(fields)))));
    }

    /**
     * Keeps the first rows in the order of the {@link #orderBy} just before it, as {@link #topBy(Function, long)} does.
     * <pre>{@code orders.orderBy(f -> f.amount.descending()).limit(3)}</pre>
     */
    public final CollectionPipeline<R> limit(long count) {
        return with(then((binder, fields) -> {
            List<Step> steps = open().draft.steps();
            if (steps.isEmpty() || !(steps.get(steps.size() - 1) instanceof OrderByStep last)) {
                throw Caller.error(
                        Code.MISPLACED,
                        "limit needs an order, so it comes right after orderBy.",
                        "Write .orderBy(f -> ...).limit(" + count + "), or .topBy(f -> ..., " + count + ").");
            }
            return new TopByStep(Caller.location(), List.of(), last.order(), count);
        }));
    }

    /**
     * Keeps each key's versions across deploys, as the last step of a named pipeline. A row with a new time is a new
     * version, and one with a known time corrects that version. A version stays when its row leaves the input. A null
     * key or time, or two rows with the same key and time, fail the deploy.
     * <pre>{@code new PipelineBuilder("History").from(orders).versions(f -> f.id, f -> f.placed)}</pre>
     */
    public final <T extends ScalarExpr<T, ?>> VersionedStream<R, T> versions(
            Function<R, ? extends Expr<?>> key, Function<R, T> time) {
        return TimeSteps.versions(open(), key, time, List.of());
    }

    /**
     * As {@link #versions(Function, Function)}, for rows without a time of their own: a row that differs from its key's
     * current version starts a new one at the time of the deploy. Two rows with the same key fail it.
     *
     * <pre>{@code new PipelineBuilder("Changes").from(customers).versions(c -> c.customer).endingDeleted()}</pre>
     */
    public final VersionedStream<R, DateTimeExpr> versions(Function<R, ? extends Expr<?>> key) {
        // It only stands for the time, so that the pipeline does not depend on the clock.
        DateTimeExpr now = Expressions.FromEpochMicros(Expressions.Const(0)).written("Now");
        return TimeSteps.versions(open(), key, row -> now, List.of(VersionsStep.Timing.STARTS));
    }
}
