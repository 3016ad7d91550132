package dev.edk.dsl;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.step.time.VersionsStep;
import java.util.Optional;
import java.util.function.Supplier;

/**
 * Each key's versions, with the further columns {@code validFrom} and {@code validTo}. Steps on it read what it has stored.
 *
 * @param <T> the class of its times
 */
public final class VersionedStream<R extends Row, T extends ScalarExpr<T, ?>> extends CollectionStream<R> {
    private final Supplier<T> time;

    VersionedStream(StreamDraft draft, Supplier<R> model, Supplier<T> time) {
        super(draft, model, Optional.empty());
        this.time = time;
    }

    /**
     * Ends a key's version at the time of the deploy that finds the key gone, or for dates on that day in the
     * template's zone. A key that returns with the time of that version makes it current again.
     */
    public VersionedStream<R, T> endingDeleted() {
        return new VersionedStream<>(
                draft.redefined(pipeline -> pipeline.withSteps(pipeline.steps().stream()
                        .map(step ->
                                step instanceof VersionsStep versions ? versions.with(VersionsStep.Timing.ENDS) : step)
                        .toList())),
                model,
                time);
    }

    /** The time of the version that a row came from. */
    public T validFrom(Row row) {
        return column(row, VersionsStep.FROM);
    }

    /** When that version ended, or null for the current one. */
    public T validTo(Row row) {
        return column(row, VersionsStep.TO);
    }

    /** Whether the version that a row came from is the one in force at a time. */
    public BooleanExpr validAt(Row row, T moment) {
        return validFrom(row)
                .lessThanOrEqualTo(moment)
                .and(validTo(row).isNull().or(moment.lessThan(validTo(row))));
    }

    @SuppressWarnings("unchecked")
    private T column(Row row, String name) {
        return (T) time.get()
                .asColumn(name, requireNonNull(of(row).columns().get(name)).node());
    }
}
