package dev.edk.internal.source.writeable;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.duckdb.RowFile;
import dev.edk.internal.engine.Table;
import dev.edk.internal.format.FileColumns;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.JavaValues;
import dev.edk.internal.value.Lists;
import dev.edk.internal.value.Values;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Brings a feed's edits to the engine as one table: the stored columns, each edit's verb and its place. A removal has only the key's columns. */
final class EditRows implements Closeable {
    private final Feed feed;
    private final StreamType type;
    private final boolean numbered;
    private final List<Field> keyColumns;
    private final Sql sql;
    private final List<Field> fields =
            new ArrayList<>(List.of(Feed.VERB, Feed.ORDER, new Field(Layout.KEY, Type.INTEGER.orNull())));
    private final List<String> queries = new ArrayList<>();
    private final List<Message> notes = new ArrayList<>();
    private @Nullable RowFile fromJava;
    private long nextNumber;
    private long nextPlace;

    /** Rows that are {@code numbered} get their keys from {@code firstNumber} on. */
    EditRows(Feed feed, boolean numbered, long firstNumber) {
        this.feed = feed;
        this.numbered = numbered;
        type = feed.stored().type();
        keyColumns = numbered ? List.of(new Field("key", Type.INTEGER)) : Layout.heldKey(type);
        sql = new Sql(feed.engine().dialect());
        nextNumber = firstNumber;
        type.columns().forEach(column -> fields.add(new Field(Layout.columnName(column.name()), column.type())));
    }

    long nextNumber() {
        return nextNumber;
    }

    /** Of the optional columns that files have lacked. */
    List<Message> notes() {
        return List.copyOf(notes);
    }

    /** It can be run until this is closed. */
    String query(List<Feed.Edit> edits) throws IOException {
        for (Feed.Edit edit : edits) {
            if (edit.file().isPresent()) {
                addFile(edit.verb(), edit.file().get());
            } else {
                addValues(edit);
            }
        }
        if (fromJava != null) {
            queries.add(fromJava.query());
        }
        String all = String.join(" UNION ALL ", queries);
        return numbered
                ? all
                : "SELECT * REPLACE (" + Layout.keyOfColumns(sql, type) + " AS " + Layout.KEY + ") FROM (" + all + ")";
    }

    private void addValues(Feed.Edit edit) throws IOException {
        if (edit.type().filter(given -> type.value().tryUnion(given).isEmpty()).isPresent()) {
            throw Code.TYPE_MISMATCH.error(
                    "The rows of " + feed.stored().name() + " are " + type.value() + ", but those given are "
                            + edit.type().get() + ".",
                    "Write the record that the feed was declared with, or deploy the template that has the new one.");
        }
        if (fromJava == null) {
            fromJava = new RowFile(feed.engine(), fields, feed.transaction().scratchPath());
        }
        long index = 0;
        for (Object value : edit.values()) {
            List<@Nullable Object> cells = new ArrayList<>(List.of(edit.verb().name(), nextPlace++));
            if (edit.verb() == Feed.Verb.REMOVE) {
                List<@Nullable Object> key = JavaValues.key(keyColumns, value);
                cells.add(numbered ? key.get(0) : null);
                type.columns()
                        .forEach(column -> cells.add(
                                !numbered && keyColumns.contains(column) ? key.get(keyColumns.indexOf(column)) : null));
            } else {
                cells.add(numbered ? nextNumber++ : 0L);
                cells.addAll(checked(value, index++, edit.verb()));
            }
            fromJava.add(cells);
        }
    }

    private List<?> checked(@Nullable Object row, long index, Feed.Verb verb) {
        try {
            return Values.parts(Values.canonical(type.value(), row));
        } catch (BadValue e) {
            Diagnostic problem = e.as(Code.BAD_VALUE);
            throw problem.withMessage("Row " + index + " of those to "
                            + verb.name().toLowerCase(Locale.ROOT) + ", counted from 0: " + problem.message())
                    .withHelp("Correct the value, or declare the column so that it fits.")
                    .withDetail("row", index)
                    .error();
        }
    }

    private void addFile(Feed.Verb verb, Path file) {
        boolean removes = verb == Feed.Verb.REMOVE;
        List<Field> read = removes ? keyColumns.stream().distinct().toList() : type.columns();
        String view = "given_" + queries.size();
        Loaded loaded = new ValueFile(type, feed.engine(), feed.transaction().scratchPath())
                .scan(view, file, read, feed.options());
        long rows = loaded.rows().rows();
        loaded.notes().stream()
                .filter(note -> note.details().containsKey(FileColumns.ABSENT))
                .forEach(note -> notes.add(new Message(
                        note.code() == Code.LOGGED ? Level.LOG : Level.WARNING,
                        note.inStream(feed.stored().name()))));
        Function<Field, String> cell =
                column -> sql.oneZero(new Term(sql.name(Layout.columnName(column.name())), column.type()))
                        .sql();
        List<String> values = new ArrayList<>(List.of(
                sql.text(verb.name()),
                Table.POSITION + " + " + nextPlace,
                numbered && removes ? cell.apply(read.get(0)) : Table.POSITION + " + " + nextNumber));
        type.columns()
                .forEach(column ->
                        values.add(read.contains(column) && !(numbered && removes) ? cell.apply(column) : "NULL"));
        queries.add("SELECT "
                + Sql.list(Lists.zip(
                        values,
                        fields,
                        (value, field) -> sql.cast(value, field.type()) + " AS " + sql.name(field.name())))
                + " FROM " + view);
        nextPlace += rows;
        nextNumber += numbered && !removes ? rows : 0;
    }

    @Override
    public void close() throws IOException {
        if (fromJava != null) {
            fromJava.close();
        }
    }
}
