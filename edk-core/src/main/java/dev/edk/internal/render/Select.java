package dev.edk.internal.render;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.tree.Scalar;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One SELECT that is being written. {@code values} has the SQL of each column over its FROM, and {@code plain} names those that are no more
 * than a column there. Once it is {@code closed}, by a grouping, a window or a limit, nothing more can be added to it.
 */
record Select(
        String from,
        Map<String, String> values,
        Set<String> plain,
        List<String> conditions,
        String tail,
        boolean closed) {
    private static final int LINE = 100;

    /** A line end of the layout. One within a user's text must not be indented, so this is a NUL until the query is whole. */
    static final String BREAK = "\0";

    static Select from(String from, Map<String, String> columns) {
        return new Select(from, columns, columns.keySet(), List.of(), "", false);
    }

    /** Whether these values can be written in it without repeating any expression. */
    boolean admits(List<Scalar> reads) {
        return !closed && reads.stream().allMatch(read -> plain.containsAll(read.columns()));
    }

    String sql(Scalar value) {
        return value.render(this::sql);
    }

    String sql(String column) {
        return requireNonNull(values.get(column), column);
    }

    Select adding(Map<Field, Scalar> added) {
        Map<String, String> all = new HashMap<>(values);
        Set<String> columns = new HashSet<>(plain);
        added.forEach((column, value) -> {
            String name = column.name();
            all.put(name, sql(value));
            if (value.asColumn().isPresent()) {
                columns.add(name);
            } else {
                columns.remove(name);
            }
        });
        return new Select(from, all, columns, conditions, tail, closed);
    }

    Select where(Scalar condition) {
        return new Select(from, values, plain, Lists.append(conditions, sql(condition)), tail, closed);
    }

    /** The clause is a GROUP BY or an ORDER BY, or nothing. */
    Select closedBy(String clause) {
        return new Select(from, values, plain, conditions, clause, true);
    }

    /** The text, with these items after SELECT. */
    String text(List<String> items) {
        String list = items.isEmpty() ? "1 AS one" : String.join(", ", items);
        return "SELECT " + (list.length() > LINE ? String.join("," + BREAK + "  ", items) : list) + BREAK + "FROM "
                + from
                + (conditions.isEmpty() ? "" : BREAK + "WHERE " + String.join(BREAK + "  AND ", conditions))
                + (tail.isEmpty() ? "" : BREAK + tail);
    }
}
