package dev.edk.dsl;

import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.ImmutableStreamDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Node;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The rows of a database query. */
public final class QuerySource<R extends Row> extends CollectionSource<R> {
    QuerySource(StreamDraft part, R model) {
        super(new CollectionStream<>(part, () -> model, Optional.empty()));
    }

    /**
     * Keys the rows, and from the second deploy on fetches only those that are new or whose cursor differs. The key is a column, or
     * {@code Row.of} several. The cursor is a column that changes whenever its row does, such as a time or a version. Neither may be null.
     * Deleted rows go, and rows that commit late are found, since each deploy lists all keys and cursors.
     */
    public QuerySource<R> incremental(Function<R, ? extends Expr<?>> key, Function<R, ? extends Expr<?>> cursor) {
        return new QuerySource<>(
                StreamDraft.attempt(outputStream().name(), () -> {
                    var query = ImmutableStreamDefinition.Query.copyOf(
                            (StreamDefinition.Query) outputStream().part.definition());
                    StreamDefinition.Query keyed = query.withKey(bound(key, query))
                            .withCursor(StreamDefinition.Query.column(bound(cursor, query), "cursor"));
                    return StreamDraft.of(keyed, new Graph(List.of(keyed), List.of()).type(keyed.name()), List.of());
                }),
                outputStream().model());
    }

    private Node bound(Function<R, ? extends Expr<?>> value, StreamDefinition.Query query) {
        Binder binder = new Binder();
        return binder.close(
                value.apply(binder.input(outputStream().model(), query.dumped().positioned())));
    }
}
