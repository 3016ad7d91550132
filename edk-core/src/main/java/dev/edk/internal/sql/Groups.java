package dev.edk.internal.sql;

import static java.util.Objects.requireNonNull;

import java.util.Iterator;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Walks rows that are sorted by group, and hands over one group's values at a time without holding them. */
public final class Groups {
    /** A row's group and value. */
    public record Item(String group, @Nullable String value) {}

    private final Iterator<Item> rows;
    private @Nullable Item ahead;

    public Groups(Iterator<Item> rows) {
        this.rows = rows;
        advance();
    }

    private void advance() {
        ahead = rows.hasNext() ? rows.next() : null;
    }

    public boolean hasNext() {
        return ahead != null;
    }

    /** Gives the next group's name and its values to a function, and skips whatever that leaves unread. */
    public <R> R next(BiFunction<String, Iterator<@Nullable String>, R> function) {
        String group = requireNonNull(ahead).group();
        Iterator<@Nullable String> values = new Iterator<>() {
            @Override
            public boolean hasNext() {
                return ahead != null && ahead.group().equals(group);
            }

            @Override
            public @Nullable String next() {
                String value = requireNonNull(ahead).value();
                advance();
                return value;
            }
        };
        R result = function.apply(group, values);
        values.forEachRemaining(unread -> {});
        return result;
    }
}
