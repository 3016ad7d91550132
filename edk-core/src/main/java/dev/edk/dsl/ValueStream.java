package dev.edk.dsl;

import java.util.List;
import java.util.function.Supplier;

/** A datastream of one value: a scalar, or a compound struct. */
public sealed class ValueStream<E extends Expr<?>> extends TemplatePart permits ValuePipeline {
    final StreamDraft draft;
    final Supplier<E> model;

    ValueStream(StreamDraft draft, Supplier<E> model) {
        this.draft = draft;
        this.model = model;
    }

    /** The full name, as in "Writeable.Threshold". */
    public final String name() {
        return draft.name();
    }

    /** The value, for use in any lambda. The dependency follows it. */
    public final E value() {
        return Calls.like(model(), new Binder.Read(draft));
    }

    @Override
    final List<StreamDraft> drafts() {
        return List.of(draft);
    }

    final E model() {
        draft.checked();
        return model.get();
    }
}
