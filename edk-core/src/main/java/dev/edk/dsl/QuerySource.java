package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.source.query.DatabaseQuery;
import dev.edk.internal.source.query.ImmutableDatabaseQuery;
import java.util.Optional;
import java.util.function.Function;

/** The rows of a database query. */
public final class QuerySource<R extends Row> extends CollectionSource<R> {
    QuerySource(StreamDraft part, R model) {
        super(new CollectionStream<>(part, () -> model, Optional.empty()));
    }

    /**
     * Keys the rows, and from the second deploy on fetches only those that are new or changed. The key is a column, or {@code Row.of}
     * several. The cursor is a column that grows when its row changes, such as a time or a version. Neither may be null. No change is
     * missed, since each deploy lists all keys and cursors, with a hash of each row that the database computes.
     */
    public QuerySource<R> incremental(Function<R, ? extends Expr<?>> key, Function<R, ? extends Expr<?>> cursor) {
        return new QuerySource<>(
                StreamDraft.attempt(outputStream().name(), () -> {
                    var query = ImmutableDatabaseQuery.copyOf(
                            (DatabaseQuery) outputStream().part.definition());
                    DatabaseQuery keyed = query.withKey(bound(key, query))
                            .withCursor(DatabaseQuery.column(bound(cursor, query), "cursor"));
                    return SourceBuilder.alone(keyed);
                }),
                outputStream().model());
    }

    /**
     * After {@link #incremental}: lists no hashes, which spares the database the reading of every column. A row that changes while its
     * cursor stays, as through a joined table, is then not seen until a deploy with {@code --reread}.
     */
    public QuerySource<R> trustCursor() {
        return new QuerySource<>(
                StreamDraft.attempt(outputStream().name(), () -> {
                    var query = (DatabaseQuery) outputStream().part.definition();
                    if (query.cursor().isEmpty()) {
                        throw Caller.error(
                                Code.INVALID_ARGUMENT,
                                "It has no cursor to trust. Call incremental(key, cursor) first.");
                    }
                    return SourceBuilder.alone(
                            ImmutableDatabaseQuery.copyOf(query).withTrustsCursor(true));
                }),
                outputStream().model());
    }

    private Node bound(Function<R, ? extends Expr<?>> value, DatabaseQuery query) {
        Binder binder = new Binder();
        return binder.close(value.apply(binder.input(outputStream().model(), query.positioned())));
    }
}
