package dev.edk.dsl;

import java.util.Optional;

/** A datastream of rows under unique keys. */
public final class CollectionStream<R extends Row> {
    final Part part;
    final R model;
    final Optional<Watermark> watermark;

    CollectionStream(Part part, R model, Optional<Watermark> watermark) {
        this.part = part;
        this.model = model;
        this.watermark = watermark;
    }

    /** The full name, as in "Pipeline.Totals". */
    public String name() {
        return part.name();
    }

    /** The whole collection as one dict, for use in any lambda. Each lookup searches it, so join a large collection instead. */
    public DictExpr<Expr<?>, R> value() {
        return new DictExpr<>(new Binder.Read(part), keyModel(), model);
    }

    /** As {@link #value()}, with typed keys, as in {@code value(StringExpr.class)}. */
    public <K extends Expr<?>> DictExpr<K, R> value(Class<K> key) {
        return new DictExpr<>(new Binder.Read(part), Expressions.keyAs(keyModel(), key), model);
    }

    private Expr<?> keyModel() {
        return Calls.untyped(Calls.blank(part.type().key().orElseThrow()));
    }
}
