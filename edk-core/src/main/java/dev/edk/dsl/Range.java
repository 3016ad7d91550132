package dev.edk.dsl;

import org.jspecify.annotations.Nullable;

/** A named span that includes {@code from} and not {@code until}. Null leaves an end open. */
public record Range<L>(
        String name, @Nullable L from, @Nullable L until) {
    public static Range<Long> of(String name, long from, long until) {
        return new Range<>(name, from, until);
    }

    public static <L> Range<L> of(String name, L from, L until) {
        return new Range<>(name, from, until);
    }

    public static Range<Long> below(String name, long until) {
        return new Range<>(name, null, until);
    }

    public static <L> Range<L> below(String name, L until) {
        return new Range<>(name, null, until);
    }

    public static Range<Long> atLeast(String name, long from) {
        return new Range<>(name, from, null);
    }

    public static <L> Range<L> atLeast(String name, L from) {
        return new Range<>(name, from, null);
    }
}
