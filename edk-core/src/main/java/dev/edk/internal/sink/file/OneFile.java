package dev.edk.internal.sink.file;

import dev.edk.internal.sink.Delivery;

/** The delivery of one file or object, which needs only its rows. */
interface OneFile extends Delivery {
    void prepareFrom(Sheets sheets);

    @Override
    default void prepare(Content content) {
        prepareFrom(content);
    }
}
