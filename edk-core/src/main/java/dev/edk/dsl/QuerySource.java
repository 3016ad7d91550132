package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.internal.source.query.DatabaseQuery;
import dev.edk.internal.source.query.ImmutableDatabaseQuery;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** The rows of a database query. */
public final class QuerySource<R extends Row> extends CollectionSource<R> {
    QuerySource(StreamDraft draft, R model) {
        super(draft, () -> model);
    }

    /**
     * Keys the rows, and from the second deploy on fetches only those that are new or changed. The key is a column, or {@code Row.of}
     * several. The cursor is a column that grows when its row changes, such as a time or a version. Neither may be null. No change is
     * missed, since each deploy lists all keys and cursors, with a hash of each row that the database computes.
     */
    public QuerySource<R> incremental(Function<R, ? extends Expr<?>> key, Function<R, ? extends Expr<?>> cursor) {
        return change(query -> query.withKey(rowValue(key, query.positioned()))
                .withCursor(DatabaseQuery.column(rowValue(cursor, query.positioned()), "cursor")));
    }

    /**
     * After {@link #incremental}: lists no hashes, which spares the database the reading of every column. A row that changes while its
     * cursor stays, as through a joined table, is then not seen until a deploy with {@code --reread}.
     */
    public QuerySource<R> trustCursor() {
        return change(query -> {
            if (query.cursor().isEmpty()) {
                throw Caller.error(
                        Code.INVALID_ARGUMENT, "It has no cursor to trust. Call incremental(key, cursor) first.");
            }
            return query.withTrustsCursor(true);
        });
    }

    private QuerySource<R> change(UnaryOperator<ImmutableDatabaseQuery> change) {
        StreamDraft changed = redefined(
                DatabaseQuery.class, query -> StreamDraft.source(change.apply(ImmutableDatabaseQuery.copyOf(query))));
        return new QuerySource<>(changed, outputStream().model());
    }
}
