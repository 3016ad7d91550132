package dev.edk.internal.value;

import java.util.Collection;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The list operations that the JDK lacks. Each gives an unmodifiable list, and applies its function in order. */
public final class Lists {
    private Lists() {}

    public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
        return Stream.<T>concat(first.stream(), second.stream()).toList();
    }

    public static <T> List<T> append(Collection<? extends T> first, T last) {
        return concat(first, List.of(last));
    }

    /** Combines the elements of equal index. The second list is at least as long as the first. */
    public static <A, B, R> List<R> zip(List<A> first, List<B> second, BiFunction<A, B, R> combine) {
        return IntStream.range(0, first.size())
                .mapToObj(i -> combine.apply(first.get(i), second.get(i)))
                .toList();
    }
}
