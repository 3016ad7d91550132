package dev.edk.internal.workspace.record;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * What a stream's version has that an earlier one lacks, and the reverse: some {@code changes}, or else parts that {@code left} and
 * {@code came} as a whole, and that may well have rows in common.
 */
public record Difference(List<ChangeFiles> changes, Optional<StoredStream> left, Optional<StoredStream> came) {
    public static final Difference NONE = new Difference(List.of(), Optional.empty(), Optional.empty());

    public static Difference between(StoredStream before, StoredStream now) {
        int had = before.changes().size();
        if (before.version().equals(now.version())) {
            return NONE;
        }
        if (!now.changes().isEmpty()
                && before.segments().equals(now.segments())
                && now.changes().stream().limit(had).toList().equals(before.changes())) {
            return new Difference(now.changes().subList(had, now.changes().size()), Optional.empty(), Optional.empty());
        }
        // A data file never changes. What lies elsewhere is known by its content, and by how it is read.
        boolean comparable = had == 0
                && now.changes().isEmpty()
                && !before.segments().isEmpty()
                && before.storage().getClass() == now.storage().getClass()
                && (now.storage() instanceof Storage.InFiles
                        || before.identity().definition().equals(now.identity().definition()));
        return comparable
                ? new Difference(List.of(), without(before, now), without(now, before))
                : new Difference(List.of(), Optional.of(before), Optional.of(now));
    }

    private static Optional<StoredStream> without(StoredStream stream, StoredStream other) {
        Function<Segment, List<Object>> content =
                segment -> List.of(segment.origin(), segment.content(), segment.files());
        Set<List<Object>> shared = other.segments().stream().map(content).collect(Collectors.toSet());
        return Optional.of(stream.segments().stream()
                        .filter(segment -> !shared.contains(content.apply(segment)))
                        .toList())
                .filter(own -> !own.isEmpty())
                .map(stream::only);
    }

    /** Whether the workspace itself has the rows that left. */
    public boolean leftIsStored() {
        return left.stream().allMatch(rows -> rows.storage() instanceof Storage.InFiles);
    }
}
