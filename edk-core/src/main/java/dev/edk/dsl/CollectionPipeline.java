package dev.edk.dsl;

import java.util.Optional;
import java.util.function.Supplier;

/** Steps whose result so far is a collection. A further step goes on with them, under the same name if they have one. */
public final class CollectionPipeline<R extends Row> extends CollectionStream<R> {
    CollectionPipeline(StreamDraft draft, Supplier<R> model, Optional<Watermark> watermark) {
        super(draft, model, watermark);
    }

    @Override
    CollectionPipeline<R> open() {
        return this;
    }

    R input(Binder binder) {
        return binder.input(model(), draft);
    }

    /** Its result. Steps on that are new ones without a name, which read the result and leave the pipeline as it is. */
    public CollectionStream<R> outputStream() {
        return new CollectionStream<>(draft, model, watermark);
    }
}
