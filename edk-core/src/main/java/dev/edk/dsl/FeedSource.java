package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.writeable.ImmutableWriteableSource;
import dev.edk.internal.source.writeable.WriteableSource;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.step.pick.KeyByStep;
import dev.edk.internal.value.Constant;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** A collection that starts empty, and that batches write to. Its rows are keyed by their number, from 0 in the order of arrival. */
public final class FeedSource<R extends Row> extends CollectionSource<R> {
    FeedSource(StreamDraft draft, Supplier<R> model) {
        super(draft, model);
    }

    /** Keys the rows by one of their columns, or by a {@code new Row() {...}} of several. */
    public CollectionSource<R> keyBy(Function<R, ? extends Expr<?>> key) {
        return new CollectionSource<>(
                redefined(WriteableSource.class, feed -> {
                    StreamType keyed = Source.keyed(
                            feed.type(), Optional.of(new KeyByStep(feed.at(), rowValue(key, feed.type()))));
                    if (Layout.heldKey(keyed).isEmpty()) {
                        throw Caller.error(
                                Code.INVALID_ARGUMENT,
                                "The key of a feed is one of its columns, or a row of several, and none of them is nested.",
                                "Add the value to the record as a column of its own.");
                    }
                    return StreamDraft.source(ImmutableWriteableSource.copyOf(feed)
                            .withType(keyed)
                            .withInitial(new Constant(keyed.whole(), List.of())));
                }),
                outputStream().model);
    }
}
