package dev.edk.sql;

import dev.edk.type.StreamType;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The rows between two steps: a view with the key as k and the columns as c0, c1 and so on. {@code rows} is the slot of their
 * count, and {@code cost} a rough price of evaluating the view once more.
 */
record Relation(String view, StreamType type, int rows, int cost) {
    static final String KEY = "k";

    Optional<Term> key() {
        return type.key().map(key -> new Term(KEY, key));
    }

    List<Term> columns() {
        return IntStream.range(0, type.columns().size())
                .mapToObj(i -> new Term("c" + i, type.columns().get(i).type()))
                .toList();
    }

    /** The select list that keeps the rows as they are. */
    String all() {
        return Sql.list(Stream.concat(key().stream(), columns().stream()).toList());
    }

    /** The select list that gives values the names of a relation. */
    static String naming(Optional<?> key, List<?> columns) {
        return Sql.list(Stream.concat(
                        key.stream().map(each -> each + " AS " + KEY),
                        IntStream.range(0, columns.size()).mapToObj(i -> columns.get(i) + " AS c" + i))
                .toList());
    }
}
