package dev.edk.internal.value;

import dev.edk.internal.text.Text;
import java.text.DateFormatSymbols;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;

/** What names such as "BST" and "Eastern Standard Time" mean. Each is one offset, where Java takes it for a region with its summer time. */
final class ZoneNames {
    private static final int HOUR_MILLIS = 3_600_000;
    private static final int MOST_SECONDS = ZoneOffset.MAX.getTotalSeconds();
    private static final LocalDateTime RECENT_PAST = LocalDateTime.of(2010, 1, 1, 0, 0);
    private static final Map<String, List<Meaning>> MEANINGS = meanings();

    /** A region that goes by a name in summer or else in winter, and its offset then, as of today. */
    private record Meaning(String region, boolean summer, ZoneOffset offset) {
        ZoneOffset offsetAt(LocalDateTime clock) {
            int moved = ZoneId.of(region)
                            .getRules()
                            .getStandardOffset(clock.toInstant(offset))
                            .getTotalSeconds()
                    - TimeZone.getTimeZone(region).getRawOffset() / 1000;
            return ZoneOffset.ofTotalSeconds(
                    Math.max(-MOST_SECONDS, Math.min(MOST_SECONDS, offset.getTotalSeconds() + moved)));
        }
    }

    private ZoneNames() {}

    private static Map<String, List<Meaning>> meanings() {
        Map<String, List<Meaning>> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        Set<String> regions = ZoneId.getAvailableZoneIds();
        // Each row has a region, and its long and short names in winter and then in summer.
        for (String[] row : DateFormatSymbols.getInstance(Locale.ENGLISH).getZoneStrings()) {
            TimeZone region = TimeZone.getTimeZone(row[0]);
            for (int i = 1; i <= 4 && regions.contains(row[0]); i++) {
                boolean summer = i > 2;
                if (row[i].matches("[A-Za-z][^0-9]+") && !(summer && row[i].equals(row[i - 2]))) {
                    int saving = region.getDSTSavings() > 0 ? region.getDSTSavings() : HOUR_MILLIS;
                    all.computeIfAbsent(row[i], name -> new ArrayList<>())
                            .add(new Meaning(
                                    row[0],
                                    summer,
                                    ZoneOffset.ofTotalSeconds((region.getRawOffset() + (summer ? saving : 0)) / 1000)));
                }
            }
        }
        return all;
    }

    static boolean has(String name) {
        return MEANINGS.containsKey(name);
    }

    /** The longest name that starts at a place in a text. */
    static Optional<String> at(String text, int start) {
        for (int end = Math.min(text.length(), start + 50); end > start; end--) {
            if (has(text.substring(start, end))) {
                return Optional.of(text.substring(start, end));
            }
        }
        return Optional.empty();
    }

    /** What a name may mean at a clock reading, the commonest first. If it is a name of the {@code own} zone, that settles it. */
    static List<ZoneOffset> offsets(String name, LocalDateTime clock, ZoneId own) {
        List<Meaning> meanings = MEANINGS.getOrDefault(name, List.of());
        for (Meaning meaning : meanings) {
            if (meaning.region().equals(own.getId())) {
                return List.of(own.getRules().getValidOffsets(clock).stream()
                        .filter(offset -> own.getRules().isDaylightSavings(clock.toInstant(offset)) == meaning.summer())
                        .findFirst()
                        .orElse(meaning.offset()));
            }
        }
        // Java also names a summer time for regions that keep none.
        List<Meaning> kept = meanings.stream()
                .filter(meaning -> !meaning.summer()
                        || TimeZone.getTimeZone(meaning.region()).observesDaylightTime())
                .toList();
        List<List<Meaning>> groups = commonestFirst(kept.isEmpty() ? meanings : kept, Meaning::offset);
        ZoneOffset commonest = groups.get(0).get(0).offset();
        return groups.stream()
                // Java keeps the old name of a region that has lately moved to the next offset.
                .filter(group -> group.equals(groups.get(0))
                        || !group.stream()
                                .allMatch(
                                        meaning -> meaning.offsetAt(RECENT_PAST).equals(commonest)))
                .map(group -> commonestFirst(group, meaning -> meaning.offsetAt(clock))
                        .get(0)
                        .get(0)
                        .offsetAt(clock))
                .distinct()
                .toList();
    }

    private static List<List<Meaning>> commonestFirst(List<Meaning> meanings, Function<Meaning, ZoneOffset> offset) {
        return meanings.stream()
                .collect(Collectors.groupingBy(offset, TreeMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparingInt(group -> -group.size()))
                .toList();
    }

    /** The one offset that a name in a text means. Throws {@link BadValue}. */
    static ZoneOffset offset(String text, String name, LocalDateTime clock, ZoneId own) {
        List<ZoneOffset> offsets = offsets(name, clock, own);
        if (offsets.size() > 1) {
            throw new BadValue(text, "has the zone " + Text.quote(name) + ", which stands for each of " + offsets)
                    .withHelp(
                            "Give the source or the template the zone that is meant, as in .zone(ZoneId.of(\"Europe/London\")). Where several such names are mixed, read a String and replace each by its offset.");
        }
        return offsets.get(0);
    }
}
