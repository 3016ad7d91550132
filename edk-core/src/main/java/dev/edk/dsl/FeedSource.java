package dev.edk.dsl;

import dev.edk.internal.source.writeable.ImmutableWriteableSource;
import dev.edk.internal.source.writeable.WriteableSource;
import dev.edk.internal.value.Constant;
import dev.edk.type.StreamType;
import java.util.List;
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
                    StreamType keyed = keyedByColumns(feed.type(), feed.at(), key);
                    return StreamDraft.source(ImmutableWriteableSource.copyOf(feed)
                            .withType(keyed)
                            .withInitial(new Constant(keyed.whole(), List.of())));
                }),
                outputStream().model);
    }
}
