package dev.edk.dsl;

import dev.edk.internal.source.foreign.ForeignStream;
import dev.edk.internal.source.foreign.ImmutableForeignStream;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/** The rows of another workspace's stream, by default as they are at each deploy. */
public final class WorkspaceSource<R extends Row> extends CollectionSource<R> {
    WorkspaceSource(StreamDraft draft, Supplier<R> model) {
        super(draft, model);
    }

    /** The stream as it is in the commit that has this tag at each deploy. */
    public WorkspaceSource<R> tag(String name) {
        return change(source -> source.withTag(name));
    }

    /** Keys the rows by one of their columns, or by a {@code new Row() {...}} of several. A deploy then copies only the rows that have changed. A duplicate fails it. */
    public WorkspaceSource<R> keyBy(Function<R, ? extends Expr<?>> key) {
        return change(source -> source.withType(keyedByColumns(source.type(), source.at(), key)));
    }

    private WorkspaceSource<R> change(UnaryOperator<ImmutableForeignStream> change) {
        return new WorkspaceSource<>(
                redefined(
                        ForeignStream.class,
                        source -> StreamDraft.source(change.apply(ImmutableForeignStream.copyOf(source)))),
                outputStream().model);
    }
}
