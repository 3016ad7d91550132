package dev.edk.internal.source.query;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.database.Connections;
import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.database.TableColumn;
import dev.edk.internal.database.Vendor;
import dev.edk.internal.sql.Sql;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The queries of a source with a key and a cursor, which all see the database at one moment. Each writes a JSON Lines file. */
public final class ChangeQueries implements AutoCloseable {
    /** The column of a listing, and of the stored rows, that changes with any of a row's values. */
    public static final String ROW_HASH = "_hash of row";

    private static final int KEYS_IN_A_QUERY = 500;

    private final DatabaseQuery source;
    private final DatabaseSession session;
    private final QueryDump dump;

    /** The SQL of the key's columns, and then of the cursor. */
    private final List<String> keyAndCursor = new ArrayList<>();

    public ChangeQueries(DatabaseQuery source, Connections connections, Runnable checkCancelled) {
        this.source = source;
        session = connections.reading(source.database());
        dump = new QueryDump(source, session, checkCancelled);
    }

    /** The column of a listing that has the value of its nth column as the database spells it in SQL. */
    public static String literal(int index) {
        return "_literal " + index;
    }

    /** The key's columns, the cursor, the literal of each, and the row's hash. */
    public Type listedRow() {
        List<String> names = source.keyAndCursor();
        List<Field> fields = new ArrayList<>();
        names.forEach(name -> fields.add(new Field(name, source.row().field(name))));
        IntStream.range(0, names.size()).forEach(i -> fields.add(new Field(literal(i), Type.STRING)));
        fields.add(new Field(ROW_HASH, Type.STRING));
        return Type.struct(fields);
    }

    public void all(Path file) {
        dump.rows(List.of(source.sql()), file);
    }

    /** Whether a listing shows every change that is to be seen. Of a database that hashes no rows, only a whole reading does. */
    public boolean listsChanges() {
        return source.trustsCursor() || session.has(Vendor.Phrase.ROW_HASH);
    }

    /** Lists the key, the cursor and the hash of every row. A column that is gone is noticed here, though no row has changed. */
    public void list(Path file) {
        String hash = session.run(() -> {
            session.useSnapshotIsolation();
            Map<String, TableColumn> columns = dump.declaredColumns();
            for (String name : source.keyAndCursor()) {
                keyAndCursor.add(
                        "q." + session.quoted(requireNonNull(columns.get(name)).name()));
            }
            List<String> values = new ArrayList<>();
            for (String name : source.row().names()) {
                TableColumn column = requireNonNull(columns.get(name));
                // MariaDB would hash only six digits of a FLOAT.
                values.add("q." + session.quoted(column.name())
                        + (column.type() == Types.REAL && session.vendor() == Vendor.MARIADB ? " + 0e0" : ""));
            }
            return session.vendor()
                    .rowHash(values)
                    .filter(sql -> !source.trustsCursor())
                    .orElse("NULL");
        });
        dump.keyAndCursor(select(Sql.list(keyAndCursor) + ", " + hash), file);
    }

    /** After {@link #list}: the rows whose cursor is at least a literal, and those with some keys, each the literals of its columns. */
    public void some(Optional<String> from, List<List<String>> keys, Path file) {
        List<String> conditions = new ArrayList<>();
        from.ifPresent(least -> conditions.add(keyAndCursor.get(keyAndCursor.size() - 1) + " >= " + least));
        for (int i = 0; i < keys.size(); i += KEYS_IN_A_QUERY) {
            conditions.add(Sql.chain(
                    "OR",
                    keys.subList(i, Math.min(keys.size(), i + KEYS_IN_A_QUERY)).stream()
                            .map(key -> IntStream.range(0, key.size())
                                    .mapToObj(part -> keyAndCursor.get(part) + " = " + key.get(part))
                                    .collect(Collectors.joining(" AND ", "(", ")")))
                            .toList()));
        }
        dump.rows(
                conditions.stream()
                        .map(condition -> select("*") + " WHERE " + condition)
                        .toList(),
                file);
    }

    /** The author's SQL may end in a semicolon or a comment. */
    private String select(String columns) {
        return "SELECT " + columns + " FROM (" + source.sql().replaceFirst("[;\\s]+$", "") + "\n) q";
    }

    @Override
    public void close() {
        session.close();
    }
}
