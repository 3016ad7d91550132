package dev.edk.deploy;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.type.ColumnChange;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** What differs between two commits. */
public record Diff(List<Entry> streams, List<Diagnostic> warnings) {
    /** What became of a stream or of a row. */
    public enum Status {
        SAME,
        ADDED,
        REMOVED,
        CHANGED,
        /** A side can no longer be read, as a warning says. */
        UNKNOWN;

        public String label() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** One stream. Each type is empty where that commit lacks it, and {@code rows} where they are unknown. One that waits has no rows. */
    public record Entry(
            String name,
            Status status,
            Optional<StreamType> typeBefore,
            Optional<StreamType> typeAfter,
            Optional<Rows> rows) {
        /** None for a stream that only one commit has. */
        public List<ColumnChange> typeChanges() {
            return typeBefore
                    .flatMap(before -> typeAfter.map(after -> ColumnChange.between(before, after)))
                    .orElse(List.of());
        }
    }

    /**
     * The rows that differ in the columns that both sides have. {@code key} names the columns that matched them up. Without one, whole
     * rows of a collection are compared, so an edit is a row removed and a row added. {@code columns} counts the changed rows of each
     * column that has any.
     */
    public record Rows(
            List<String> key,
            long added,
            long removed,
            long changed,
            Map<String, Long> columns,
            List<Sample> samples) {}

    /** A row's columns as text, on each side that has it. Equal rows without a key are one sample, so many {@code times}. */
    public record Sample(
            Status status, long times, Map<String, @Nullable String> before, Map<String, @Nullable String> after) {}

    /** Whether every stream is known to have the same type and rows. */
    public boolean same() {
        return streams.stream().allMatch(stream -> stream.status() == Status.SAME);
    }

    public Entry stream(String name) {
        return streams.stream()
                .filter(stream -> stream.name().equals(name))
                .findFirst()
                .orElseThrow();
    }
}
