package dev.edk.internal.format.database;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.sql.Sql;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The queries of a source with a key and a cursor, which all see the database at one moment. Each writes a JSON Lines file. */
public final class ChangeQueries implements AutoCloseable {
    private static final int KEYS_IN_A_QUERY = 500;

    private final StreamDefinition.Query source;
    private final DatabaseSession session;
    private final QueryDump dump;

    /** The SQL of the key's columns, and then of the cursor. */
    private final List<String> marks = new ArrayList<>();

    public ChangeQueries(StreamDefinition.Query source, Connections connections, Runnable checkCancelled) {
        this.source = source;
        session = connections.reading(source.database());
        dump = new QueryDump(source, session, checkCancelled);
    }

    /** The column of a listing that has the value of its nth column as the database spells it in SQL. */
    public static String literal(int index) {
        return "_literal " + index;
    }

    /** The key's columns, the cursor, and then the literal of each. */
    public Type listedRow() {
        List<String> marked = source.marks();
        return Type.struct(Stream.concat(
                        marked.stream().map(name -> new Field(name, source.row().field(name))),
                        IntStream.range(0, marked.size()).mapToObj(i -> new Field(literal(i), Type.STRING)))
                .toList());
    }

    public void all(Path file) {
        dump.rows(List.of(source.sql()), file);
    }

    /** Lists the key and the cursor of every row. A column that is gone is noticed here, though no row has changed. */
    public void list(Path file) {
        session.run(() -> {
            session.holdOneMoment();
            Map<String, String> labels = dump.labels();
            for (String name : source.marks()) {
                marks.add("q." + session.quoted(requireNonNull(labels.get(name))));
            }
            return this;
        });
        dump.marks(select(Sql.list(marks)), file);
    }

    /** After {@link #list}: the rows whose cursor is at least a literal, and those with some keys, each the literals of its columns. */
    public void some(Optional<String> from, List<List<String>> keys, Path file) {
        List<String> conditions = new ArrayList<>();
        from.ifPresent(least -> conditions.add(marks.get(marks.size() - 1) + " >= " + least));
        for (int i = 0; i < keys.size(); i += KEYS_IN_A_QUERY) {
            conditions.add(Sql.chain(
                    "OR",
                    keys.subList(i, Math.min(keys.size(), i + KEYS_IN_A_QUERY)).stream()
                            .map(key -> IntStream.range(0, key.size())
                                    .mapToObj(part -> marks.get(part) + " = " + key.get(part))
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
