package dev.edk.internal.sql;

import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.KeyPart;
import dev.edk.type.KeyParts;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * The columns of a stream's Parquet files. They are the row's, under their own names, and the key as "_key". A position key is
 * not stored, because Parquet's row number gives it; a scan offers that as "_position".
 */
public record Layout(StreamType type, Keys keys) {
    public static final String KEY = "_key";
    public static final String FILE = "_file";
    public static final String POSITION = "_position";
    public static final String PATH = "_path";

    /** In a file of changes: the number of the change, which is negative for a row that left. */
    public static final Field CHANGE = new Field("_number of change", Type.INTEGER);

    /** Where several input files share a Parquet file: the number of the row at which each one's rows start. Positions count from there. */
    public static final Field FILE_START = new Field("_first row of file", Type.INTEGER.orNull());

    /** Stored files depend on every one of these, also on those that only earlier formats wrote. */
    private static final Pattern RESERVED = Pattern.compile(
            "(_key|_file|_position|_path|_metadata|file_row_number|file_index|filename|_batch number|_hash of group|_first row of file|_number of change)_*",
            Pattern.CASE_INSENSITIVE);

    /** Where the keys are. */
    public enum Keys {
        NONE,
        COLUMN,
        POSITION,
        FILE_AND_POSITION
    }

    public static Layout computed(StreamType type) {
        return new Layout(type, type.keyed() ? Keys.COLUMN : Keys.NONE);
    }

    public static Layout positioned(StreamType type) {
        return new Layout(type, type.key().equals(Optional.of(Type.INTEGER)) ? Keys.POSITION : Keys.FILE_AND_POSITION);
    }

    /** Rows of this type, keyed by their position in one file. */
    public static Layout numbered(Type row) {
        return positioned(StreamType.collection(Type.INTEGER, Optional.empty(), row));
    }

    public static Layout of(StreamDefinition stream, StreamType type) {
        return stream.keyedByPosition() ? positioned(type) : computed(type);
    }

    /** A column's name in the files. One that an engine or this layout reserves gets another underscore. */
    public static String columnName(String name) {
        return RESERVED.matcher(name).matches() ? name + "_" : name;
    }

    /** What the files hold. */
    public List<Field> fields() {
        List<Field> fields = new ArrayList<>();
        if (keys == Keys.COLUMN) {
            fields.add(new Field(KEY, type.key().orElseThrow()));
        }
        if (keys == Keys.FILE_AND_POSITION) {
            fields.add(new Field(FILE, Type.STRING));
        }
        type.columns().forEach(column -> fields.add(new Field(columnName(column.name()), column.type())));
        fields.addAll(orderFields());
        return fields;
    }

    /** The values of the terms that the rows are read by. */
    public List<Field> orderFields() {
        return IntStream.range(0, type.order().size())
                .mapToObj(i ->
                        new Field("_order by " + (i + 1), type.order().get(i).type()))
                .toList();
    }

    /** Those terms, for an ORDER BY over a scan. */
    public List<String> order(Sql sql) {
        return Lists.zip(
                orderFields(),
                type.order(),
                (field, term) -> sql.orderTerm(new Term(sql.name(field.name()), field.type()), term.descending()));
    }

    /** The columns of a scan that make up the key. */
    public List<Field> keyFields() {
        Field position = new Field(POSITION, Type.INTEGER);
        return switch (keys) {
            case NONE -> List.of();
            case COLUMN -> List.of(new Field(KEY, type.key().orElseThrow()));
            case POSITION -> List.of(position);
            case FILE_AND_POSITION -> List.of(new Field(FILE, Type.STRING), position);
        };
    }

    /** The indexes of the row's columns that hold the whole key, if that is known. */
    public Optional<List<Integer>> keyHolders() {
        Set<List<String>> held = Set.copyOf(type.keyCopies().values());
        return type.key()
                .filter(key -> covered(key, List.of(), held))
                .map(key -> type.keyCopies().keySet().stream()
                        .map(type.value()::indexOf)
                        .toList());
    }

    private static boolean covered(Type part, List<String> path, Set<List<String>> held) {
        return held.contains(path)
                || (part.kind() == Kind.STRUCT
                        && !part.nullable()
                        && !part.fields().isEmpty()
                        && part.fields().stream()
                                .allMatch(field -> covered(field.type(), Lists.append(path, field.name()), held)));
    }

    /** The values that tell the rows apart: the key's flat columns, or a row's number. Empty if these do not make up the whole key. */
    public Optional<List<KeyPart>> namedKey() {
        KeyParts parts = type.keyParts();
        if (parts.values().isEmpty() && type.key().equals(Optional.of(Type.INTEGER))) {
            return Optional.of(List.of(new KeyPart("key", Type.INTEGER, List.of(List.of()), true)));
        }
        return Optional.of(parts.values())
                .filter(all -> !parts.positional() && all.stream().allMatch(KeyPart::shown));
    }

    /** The key, over a scan. */
    public Optional<Term> key(Sql sql) {
        return type.key()
                .map(key -> new Term(
                        keys == Keys.COLUMN
                                ? KEY
                                : keys == Keys.POSITION ? POSITION : sql.struct(key, List.of(FILE, POSITION)),
                        key));
    }

    /** The row's columns, over a scan. */
    public List<Term> columns(Sql sql) {
        return type.columns().stream()
                .map(column -> new Term(sql.name(columnName(column.name())), column.type()))
                .toList();
    }

    /** The columns that make up the key, in its order. There are none unless the rows hold all of it. */
    public static List<Field> heldKey(StreamType type) {
        List<Field> columns = type.keyColumns().stream()
                .flatMap(part -> type.columns().stream()
                        .filter(column -> !column.type().kind().nested()
                                && part.place().equals(type.keyCopies().get(column.name())))
                        .limit(1))
                .toList();
        return columns.size() == type.keyColumns().size() ? columns : List.of();
    }

    /** The SQL of the key that a row's {@link #heldKey} amount to. */
    public static String keyOfColumns(Sql sql, StreamType type) {
        List<String> names = heldKey(type).stream()
                .map(column -> sql.name(columnName(column.name())))
                .toList();
        return type.keySpreads() ? sql.struct(type.key().orElseThrow(), names) : names.get(0);
    }
}
