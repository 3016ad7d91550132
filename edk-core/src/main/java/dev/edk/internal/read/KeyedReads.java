package dev.edk.internal.read;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.dsl.DataType;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.export.StreamRows;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.value.JavaValues;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.internal.value.Lists;
import dev.edk.internal.value.ScalarText;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.Field;
import dev.edk.type.KeyPart;
import dev.edk.type.StreamType;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows by their keys, for all snapshots of one workspace. A read is a query. Once a small stream has had so many that they have cost
 * as much as reading all its rows, those are held on the heap until it changes. It is thread-safe.
 */
public final class KeyedReads {
    private static final long ROWS_FOR_THE_COST_OF_A_QUERY = 1000;
    private static final long MOST_BYTES_ON_DISK = 1 << 20;
    private static final long MOST_ROWS = 50_000;
    private static final long MOST_CHARACTERS = 8 << 20;

    private final Map<List<Object>, Held> held = new ConcurrentHashMap<>();

    /** The rows of one stream as one type, in the newest commit in which they were loaded. */
    private static final class Held {
        final AtomicLong queries = new AtomicLong();
        volatile @Nullable Loaded loaded;
    }

    /** It has no rows if they proved too large. */
    private record Loaded(long commit, StoredStream stream, List<Field> key, Optional<Map<Object, Object>> rows) {
        boolean isOf(StoredStream other) {
            return stream.storage().equals(other.storage()) && stream.layout().equals(other.layout());
        }
    }

    public <T> Optional<T> get(CommitReader reader, String name, DataType<?, T> type, @Nullable Object key) {
        StoredStream stream = reader.stream(name);
        Loaded loaded = null;
        if (isSmall(stream)) {
            loaded = loaded(reader, stream, type);
        } else {
            held.remove(List.of(name, type.type()));
        }
        Object row = loaded != null && loaded.rows().isPresent()
                ? loaded.rows().get().get(JavaValues.key(loaded.key(), key))
                : queried(reader, name, type, key);
        return Optional.ofNullable(RowDecoding.decoding(name, () -> type.decode(row)));
    }

    public void clear() {
        held.clear();
    }

    private static boolean isSmall(StoredStream stream) {
        return stream.storage() instanceof Storage.InFiles own
                && own.rows() <= MOST_ROWS
                && own.files().mapToLong(DataFile::bytes).sum() <= MOST_BYTES_ON_DISK;
    }

    private @Nullable Loaded loaded(CommitReader reader, StoredStream stream, DataType<?, ?> type) {
        Held own = held.computeIfAbsent(List.of(stream.name(), type.type()), any -> new Held());
        Loaded last = own.loaded;
        if (last != null && last.isOf(stream)) {
            return last;
        }
        if ((last != null && last.commit() > reader.commit().number())
                || own.queries.getAndIncrement() < stream.rows().orElseThrow() / ROWS_FOR_THE_COST_OF_A_QUERY - 1) {
            return null;
        }
        synchronized (own) {
            last = own.loaded;
            if (last != null && last.commit() > reader.commit().number() && !last.isOf(stream)) {
                return null;
            }
            if (last == null || !last.isOf(stream)) {
                last = new Loaded(
                        reader.commit().number(),
                        stream,
                        columns(reader, stream.name()),
                        rows(reader, stream.name(), type, rows -> rows));
                own.loaded = last;
                own.queries.set(0);
            }
            return last;
        }
    }

    private static @Nullable Object queried(
            CommitReader reader, String name, DataType<?, ?> type, @Nullable Object key) {
        List<KeyPart> parts = keyOf(reader, name);
        List<@Nullable Object> values = JavaValues.key(columns(reader, name), key);
        return rows(reader, name, type, rows -> {
                    Sql sql = new Sql(rows.engine().dialect());
                    return rows.where(Sql.chain(
                            "AND",
                            Lists.zip(
                                    terms(sql, rows, parts),
                                    values,
                                    (term, value) -> term
                                            + (value == null ? " IS NULL" : " = " + sql.literal(term.type(), value)))));
                })
                .orElseThrow()
                .get(values);
    }

    private static List<KeyPart> keyOf(CommitReader reader, String name) {
        StreamType type = reader.type(name);
        return Layout.computed(type)
                .namedKey()
                .filter(parts -> !parts.isEmpty()
                        && parts.stream().noneMatch(part -> part.type().kind().nested()))
                .orElseThrow(() -> Code.INVALID_USAGE.error(
                        name
                                + (type.keyed()
                                        ? " has no key of plain columns to read a row by."
                                        : " is one value, and has no key."),
                        type.keyed()
                                ? "Add keyBy to the stream, or find its rows with a query."
                                : "Read it with Snapshot.read."));
    }

    /** They have the names of the row's own columns, if it holds the key. */
    private static List<Field> columns(CommitReader reader, String name) {
        List<Field> parts = keyOf(reader, name).stream().map(KeyPart::field).toList();
        List<Field> own = Layout.heldKey(reader.type(name));
        return own.size() == parts.size()
                ? Lists.zip(own, parts, (column, part) -> new Field(column.name(), part.type()))
                : parts;
    }

    private static List<Term> terms(Sql sql, StreamRows rows, List<KeyPart> parts) {
        return parts.stream()
                .map(part -> sql.part(rows.layout().key(sql).orElseThrow(), part))
                .toList();
    }

    /** Some of a stream's rows as values of a type, by the values of their keys. Empty if there are several, and they take much room. */
    private static Optional<Map<Object, Object>> rows(
            CommitReader reader, String name, DataType<?, ?> type, UnaryOperator<StreamRows> some) {
        RecordReading<?> reading = RecordReading.of(name, reader.type(name), type);
        List<KeyPart> parts = keyOf(reader, name);
        JsonValueReader parser = new JsonValueReader(type.type());
        Map<Object, Object> found = new HashMap<>();
        try (CommitReader.Session session = reader.session()) {
            StreamRows rows = some.apply(session.rows(name));
            Sql sql = new Sql(rows.engine().dialect());
            List<String> texts = Lists.append(
                    terms(sql, rows, parts).stream()
                            .map(new TextSql(sql)::plain)
                            .toList(),
                    reading.json(rows));
            try (Cursor cursor = rows.engine().open("SELECT " + Sql.list(texts) + " FROM " + rows.view())) {
                for (long characters = 0; cursor.next(); ) {
                    List<@Nullable String> cells = cursor.row();
                    characters += requireNonNull(cells.get(parts.size())).length();
                    if (characters > MOST_CHARACTERS && !found.isEmpty()) {
                        return Optional.empty();
                    }
                    List<@Nullable Object> key = new ArrayList<>();
                    parts.forEach(part -> key.add(Optional.ofNullable(cells.get(key.size()))
                            .map(text -> ScalarText.parse(part.type(), text, ZoneOffset.UTC))
                            .orElse(null)));
                    found.put(
                            key,
                            RowDecoding.decoding(
                                    name, () -> requireNonNull(parser.parse(requireNonNull(cells.get(parts.size()))))));
                }
            }
            session.confirm(List.of(name));
        }
        return Optional.of(found);
    }
}
