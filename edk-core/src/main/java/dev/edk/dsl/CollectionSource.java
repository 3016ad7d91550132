package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.source.Source;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.step.pick.KeyByStep;
import dev.edk.type.StreamType;
import java.time.Duration;
import java.time.Period;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** A source of rows. */
public sealed class CollectionSource<R extends Row> extends TemplatePart
        permits FeedSource, FileSource, QuerySource, TableSource, WorkspaceSource {
    private final CollectionStream<R> stream;

    CollectionSource(CollectionStream<R> stream) {
        this.stream = stream;
    }

    CollectionSource(StreamDraft draft, Supplier<R> model) {
        this(new CollectionStream<>(draft, model, Optional.empty()));
    }

    /** The stream, for pipelines and sinks to read. */
    public final CollectionStream<R> outputStream() {
        return stream;
    }

    /**
     * Opts in to lateness. In key order, a row is late when the greatest earlier time is at least its window's end plus the
     * lateness. A pipeline that groups by a time window then sends its late rows to {@code Rejected.<pipeline>}.
     */
    public final CollectionSource<R> watermark(Function<R, DateTimeExpr> time, Duration lateness) {
        return marked(time, () -> lateness);
    }

    /** The same for windows of dates, with a lateness of whole days. */
    public final CollectionSource<R> watermark(Function<R, DateExpr> date, Period lateness) {
        return marked(date, () -> Calls.days(lateness));
    }

    private CollectionSource<R> marked(Function<R, ? extends Expr<?>> time, Supplier<Duration> allowed) {
        List<Watermark> marks = new ArrayList<>();
        StreamDraft draft = StreamDraft.attempt(stream.name(), () -> {
            Duration lateness = allowed.get();
            Binder binder = new Binder();
            marks.add(new Watermark(
                    stream.draft,
                    binder.close(time.apply(binder.input(stream.model(), stream.draft.type()))),
                    Calls.micros(lateness)));
            if (lateness.isNegative() || !binder.reads().isEmpty()) {
                throw Caller.error(
                        Code.INVALID_ARGUMENT,
                        "A watermark's time comes from the row alone, and its lateness is not negative.");
            }
            return stream.draft;
        });
        return new CollectionSource<>(
                new CollectionStream<>(draft, stream.model, marks.stream().findFirst()));
    }

    /** A draft made from this source's definition. It is broken if this source is, or if the change is refused. */
    final <D extends StreamDefinition> StreamDraft redefined(Class<D> kind, Function<D, StreamDraft> change) {
        return StreamDraft.attempt(stream.name(), () -> change.apply(kind.cast(stream.draft.definition())))
                .withLocalTimes(stream.draft.hasLocalTimes());
    }

    /** The type of some rows under a key that their columns hold. */
    final StreamType keyedByColumns(StreamType rows, Location at, Function<R, ? extends Expr<?>> key) {
        StreamType keyed = Source.keyed(rows, Optional.of(new KeyByStep(at, rowValue(key, rows))));
        if (Layout.heldKey(keyed).isEmpty()) {
            throw Caller.error(
                    Code.INVALID_ARGUMENT,
                    "The key of this source is one of its columns, or a row of several, and none of them is nested.",
                    "Add the value to the record as a column of its own.");
        }
        return keyed;
    }

    /** The node of a value of each row, for rows of this type. */
    final Node rowValue(Function<R, ? extends Expr<?>> value, StreamType rows) {
        Binder binder = new Binder();
        return binder.close(value.apply(binder.input(stream.model(), rows)));
    }

    @Override
    final List<StreamDraft> drafts() {
        return List.of(stream.draft);
    }
}
