package dev.edk.internal.read;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.dsl.DataType;
import dev.edk.internal.duckdb.Cursor;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.Headers;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.type.Field;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns rows into Java values. {@code stream} names them in messages. */
public final class RowDecoding {
    private RowDecoding() {}

    /**
     * The values of a cursor of JSON. {@code release} runs after the last of them, when the result or its reader is closed, or if it fails to
     * open.
     */
    public static Stream<@Nullable Object> parsed(
            CommitReader reader, String stream, JsonValueReader parser, Supplier<Cursor> open, Runnable release) {
        try {
            Reading rows = new Reading(open.get(), release);
            Runnable close = reader.untilClosed(rows::close);
            return Stream.generate(() -> rows.next().orElseGet(() -> {
                        close.run();
                        return "";
                    }))
                    .takeWhile(json -> !json.isEmpty())
                    .<@Nullable Object>map(json -> decoding(stream, () -> parser.parse(json)))
                    .onClose(close);
        } catch (RuntimeException e) {
            release.run();
            throw e;
        }
    }

    /** A cursor that one thread may close while another reads it. */
    private static final class Reading {
        private final Cursor cursor;
        private final Runnable release;
        private boolean ended;
        private boolean closed;

        Reading(Cursor cursor, Runnable release) {
            this.cursor = cursor;
            this.release = release;
        }

        synchronized Optional<String> next() {
            if (closed && !ended) {
                throw new IllegalStateException("The snapshot is closed");
            }
            ended = ended || !cursor.next();
            return ended ? Optional.empty() : Optional.of(cursor.text(0));
        }

        synchronized void close() {
            closed = true;
            try {
                cursor.close();
            } finally {
                release.run();
            }
        }
    }

    /** A misspelt component that is nullable would otherwise read as null. */
    public static void requireColumns(String stream, DataType<?, ?> type, List<Field> columns) {
        List<String> names = columns.stream().map(Field::name).toList();
        List<String> wanted = type.type().names();
        List<List<Integer>> found = Headers.candidates(wanted, names);
        for (int i = 0; i < wanted.size(); i++) {
            if (found.get(i).isEmpty()) {
                throw unknownColumn(stream, wanted.get(i), names);
            }
        }
    }

    public static EdkException unknownColumn(String stream, String name, List<String> names) {
        return Code.UNKNOWN_COLUMN
                .because(stream + " has no column " + Text.quote(name) + ".")
                .withHelp("It has " + Text.quoteAll(names) + ".")
                .suggesting(name, names)
                .error();
    }

    public static <T extends @Nullable Object> T decoding(String stream, Supplier<T> work) {
        try {
            return work.get();
        } catch (BadValue e) {
            throw e.as(Code.TYPE_MISMATCH)
                    .withHelp("Read it with a type that fits; `edk stream describe` shows the stream's.")
                    .inStream(stream)
                    .error();
        }
    }
}
