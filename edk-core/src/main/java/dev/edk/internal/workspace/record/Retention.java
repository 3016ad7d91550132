package dev.edk.internal.workspace.record;

import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/**
 * Which commits a workspace keeps: the last so many {@code commits}, the last of each of so many past {@code days}, and
 * those that have {@code tags}.
 */
public record Retention(int commits, int days, Map<String, Long> tags) {
    public static final Retention DEFAULT = new Retention(10, 7, Map.of());

    public Retention {
        tags = Collections.unmodifiableMap(new TreeMap<>(tags));
    }

    /** Those of some commits that stay. The current one comes first, and the days count back from its day. */
    public List<LogEntry.Kept> of(List<LogEntry.Kept> newestFirst) {
        List<LogEntry.Kept> kept = new ArrayList<>();
        Set<String> seen = new HashSet<>();
        Optional<LocalDate> first = newestFirst.stream()
                .findFirst()
                .flatMap(LogEntry.Kept::day)
                .map(day -> LocalDate.parse(day).minusDays(days));
        for (int i = 0; i < newestFirst.size(); i++) {
            LogEntry.Kept commit = newestFirst.get(i);
            boolean endsDay = commit.day()
                    .filter(seen::add)
                    .filter(day -> days > 0 && !LocalDate.parse(day).isBefore(first.orElse(LocalDate.MIN)))
                    .isPresent();
            if (i < commits || endsDay || tags.containsValue(commit.commit())) {
                kept.add(commit);
            }
        }
        return kept;
    }

    public List<String> tagsOf(long commit) {
        return tags.keySet().stream()
                .filter(tag -> Long.valueOf(commit).equals(tags.get(tag)))
                .toList();
    }
}
