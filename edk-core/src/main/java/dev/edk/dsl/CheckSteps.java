package dev.edk.dsl;

import dev.edk.diagnostic.Level;
import dev.edk.internal.step.check.CheckStep;
import dev.edk.internal.step.check.RejectStep;
import java.time.Duration;
import java.time.Period;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The checks of a {@link CollectionStream}. All but {@link #rejectEvery} pass every row on, and checks in a row all report. */
public abstract sealed class CheckSteps<R extends Row> extends TemplatePart permits JoinSteps {
    final StreamDraft draft;
    final Supplier<R> model;
    final Optional<Watermark> watermark;

    CheckSteps(StreamDraft draft, Supplier<R> model, Optional<Watermark> watermark) {
        this.draft = draft;
        this.model = model;
        this.watermark = watermark;
    }

    /** The pipeline that the next step is added to. */
    abstract CollectionPipeline<R> open();

    final R model() {
        draft.checked();
        return model.get();
    }

    final CollectionPipeline<R> with(StreamDraft next) {
        return new CollectionPipeline<>(next, model, watermark);
    }

    @Override
    final List<StreamDraft> drafts() {
        return List.of(draft);
    }

    /**
     * Fails the deploy for each row where the condition is true. The first messages in key order are shown, with the
     * count of all.
     * <pre>{@code orders.errorEvery(f -> f.qty.lessThan(0), f -> StringJoin("Order ", f.id, " is negative"))}</pre>
     */
    public final CollectionPipeline<R> errorEvery(Function<R, BooleanExpr> condition, Function<R, StringExpr> message) {
        return with(Checks.each(open().draft, model, Level.ERROR, condition, message));
    }

    /** As {@link #errorEvery(Function, Function)}, with a fixed message. */
    public final CollectionPipeline<R> errorEvery(Function<R, BooleanExpr> condition, String message) {
        return errorEvery(condition, row -> Expressions.Const(message));
    }

    /**
     * Fails the deploy if a condition on the whole collection, written with aggregations, is true.
     * <pre>{@code orders.error(f -> Count().lessThan(5), f -> StringJoin("Only ", Count(), " orders"))}</pre>
     */
    public final CollectionPipeline<R> error(Function<R, BooleanExpr> condition, Function<R, StringExpr> message) {
        return with(Checks.summary(open().draft, model, Level.ERROR, condition, message));
    }

    /** As {@link #error(Function, Function)}, with a fixed message. */
    public final CollectionPipeline<R> error(Function<R, BooleanExpr> condition, String message) {
        return error(condition, row -> Expressions.Const(message));
    }

    /**
     * Warns for each row where the condition is true. The first messages in key order are shown, with the count of all.
     * <pre>{@code orders.warnEvery(f -> f.customer.isNull(), f -> StringJoin("Order ", f.id, " has no customer"))}</pre>
     */
    public final CollectionPipeline<R> warnEvery(Function<R, BooleanExpr> condition, Function<R, StringExpr> message) {
        return with(Checks.each(open().draft, model, Level.WARNING, condition, message));
    }

    /** As {@link #warnEvery(Function, Function)}, with a fixed message. */
    public final CollectionPipeline<R> warnEvery(Function<R, BooleanExpr> condition, String message) {
        return warnEvery(condition, row -> Expressions.Const(message));
    }

    /**
     * Drops each row where the condition is true, with a warning. Those rows go to the stream {@code
     * Rejected.<pipeline>}, with their message as the column {@code reason}. A row whose condition is null stays.
     *
     * <pre>{@code orders.rejectEvery(f -> f.amount.lessThan(0), f -> StringJoin("Order ", f.id, " is a refund"))}</pre>
     */
    public final CollectionPipeline<R> rejectEvery(
            Function<R, BooleanExpr> condition, Function<R, StringExpr> message) {
        CollectionPipeline<R> input = open();
        return with(WrittenChecks.note(input.draft.then(binder -> {
            CheckStep check = Checks.step(binder, input.input(binder), Level.WARNING, false, condition, message);
            return new RejectStep(check.at(), check.condition(), check.message());
        })));
    }

    /** As {@link #rejectEvery(Function, Function)}, with a fixed message. */
    public final CollectionPipeline<R> rejectEvery(Function<R, BooleanExpr> condition, String message) {
        return rejectEvery(condition, row -> Expressions.Const(message));
    }

    /**
     * Warns if a condition on the whole collection, written with aggregations, is true.
     * <pre>{@code
     * orders.warn(f -> NullCount(f.qty).greaterThan(0), f -> StringJoin(NullCount(f.qty), " lack a quantity"))
     * }</pre>
     */
    public final CollectionPipeline<R> warn(Function<R, BooleanExpr> condition, Function<R, StringExpr> message) {
        return with(Checks.summary(open().draft, model, Level.WARNING, condition, message));
    }

    /** As {@link #warn(Function, Function)}, with a fixed message. */
    public final CollectionPipeline<R> warn(Function<R, BooleanExpr> condition, String message) {
        return warn(condition, row -> Expressions.Const(message));
    }

    /**
     * Logs for each row where the condition is true. The first messages in key order are shown, with the count of all.
     * <pre>{@code orders.logEvery(f -> f.amount.lessThan(0), f -> StringJoin("Order ", f.id, " is a refund"))}</pre>
     */
    public final CollectionPipeline<R> logEvery(Function<R, BooleanExpr> condition, Function<R, StringExpr> message) {
        return with(Checks.each(open().draft, model, Level.LOG, condition, message));
    }

    /** As {@link #logEvery(Function, Function)}, with a fixed message. */
    public final CollectionPipeline<R> logEvery(Function<R, BooleanExpr> condition, String message) {
        return logEvery(condition, row -> Expressions.Const(message));
    }

    /**
     * Logs if a condition on the whole collection, written with aggregations, is true.
     * <pre>{@code orders.log(f -> Count().greaterThan(0), f -> StringJoin("The last day is ", Maximum(f.day)))}</pre>
     */
    public final CollectionPipeline<R> log(Function<R, BooleanExpr> condition, Function<R, StringExpr> message) {
        return with(Checks.summary(open().draft, model, Level.LOG, condition, message));
    }

    /** As {@link #log(Function, Function)}, with a fixed message. */
    public final CollectionPipeline<R> log(Function<R, BooleanExpr> condition, String message) {
        return log(condition, row -> Expressions.Const(message));
    }

    /**
     * Fails the deploy where rows share a key. A row with a null in its key shares it with none.
     * <pre>{@code orders.expectUnique(f -> f.id)}</pre>
     */
    public final CollectionPipeline<R> expectUnique(Function<R, ? extends Expr<?>> key) {
        return new Expectations<>(open(), Level.ERROR).unique(key);
    }

    /**
     * As {@link #expectUnique}, but it only warns.
     * <pre>{@code orders.warnUnlessUnique(f -> f.id)}</pre>
     */
    public final CollectionPipeline<R> warnUnlessUnique(Function<R, ? extends Expr<?>> key) {
        return new Expectations<>(open(), Level.WARNING).unique(key);
    }

    /**
     * Fails the deploy where a value is null, or for a {@link Row} any of its columns.
     * <pre>{@code orders.expectPresent(f -> Row.of(f.day, f.status))}</pre>
     */
    public final CollectionPipeline<R> expectPresent(Function<R, ? extends Expr<?>> value) {
        return new Expectations<>(open(), Level.ERROR).present(value);
    }

    /**
     * As {@link #expectPresent}, but it only warns.
     * <pre>{@code orders.warnUnlessPresent(f -> Row.of(f.day, f.status))}</pre>
     */
    public final CollectionPipeline<R> warnUnlessPresent(Function<R, ? extends Expr<?>> value) {
        return new Expectations<>(open(), Level.WARNING).present(value);
    }

    /**
     * Fails the deploy where a value is none of those listed. Null passes.
     * <pre>{@code orders.expectIn(f -> f.status, List.of("paid", "open"))}</pre>
     */
    public final <L> CollectionPipeline<R> expectIn(
            Function<R, ? extends ScalarExpr<?, L>> value, Collection<L> allowed) {
        return new Expectations<>(open(), Level.ERROR).among(value, allowed);
    }

    /**
     * As {@link #expectIn}, but it only warns.
     * <pre>{@code orders.warnUnlessIn(f -> f.status, List.of("paid", "open"))}</pre>
     */
    public final <L> CollectionPipeline<R> warnUnlessIn(
            Function<R, ? extends ScalarExpr<?, L>> value, Collection<L> allowed) {
        return new Expectations<>(open(), Level.WARNING).among(value, allowed);
    }

    /**
     * Fails the deploy if the newest time is more than an age before the deploy's own, or if there is none. Every
     * deploy checks that, also one that computes nothing. A batch or a {@code stream set} does not.
     *
     * <pre>{@code orders.expectFresh(f -> f.placed, Duration.ofDays(36_500))}</pre>
     */
    public final CollectionPipeline<R> expectFresh(Function<R, DateTimeExpr> time, Duration age) {
        return new Expectations<>(open(), Level.ERROR).fresh(time, age);
    }

    /** As {@link #expectFresh(Function, Duration)}, for the newest date, and today in the template's zone. */
    public final CollectionPipeline<R> expectFresh(Function<R, DateExpr> date, Period age) {
        return new Expectations<>(open(), Level.ERROR).fresh(date, age);
    }

    /**
     * As {@link #expectFresh(Function, Duration)}, but it only warns.
     *
     * <pre>{@code orders.warnUnlessFresh(f -> f.placed, Duration.ofHours(6))}</pre>
     */
    public final CollectionPipeline<R> warnUnlessFresh(Function<R, DateTimeExpr> time, Duration age) {
        return new Expectations<>(open(), Level.WARNING).fresh(time, age);
    }

    /** As {@link #expectFresh(Function, Period)}, but it only warns. */
    public final CollectionPipeline<R> warnUnlessFresh(Function<R, DateExpr> date, Period age) {
        return new Expectations<>(open(), Level.WARNING).fresh(date, age);
    }

    /**
     * Fails the deploy where a row's key is in no row of another stream. A key with a null in it passes.
     * <pre>{@code orders.expectReferences(customers, f -> f.customer, c -> c.customer)}</pre>
     */
    public final <Q extends Row, K extends Expr<K>> CollectionPipeline<R> expectReferences(
            CollectionStream<Q> other, Function<R, K> key, Function<Q, K> otherKey) {
        return new Expectations<>(open(), Level.ERROR).references(other, key, otherKey);
    }

    /**
     * As {@link #expectReferences}, but it only warns.
     * <pre>{@code orders.warnUnlessReferences(customers, f -> f.customer, c -> c.customer)}</pre>
     */
    public final <Q extends Row, K extends Expr<K>> CollectionPipeline<R> warnUnlessReferences(
            CollectionStream<Q> other, Function<R, K> key, Function<Q, K> otherKey) {
        return new Expectations<>(open(), Level.WARNING).references(other, key, otherKey);
    }
}
