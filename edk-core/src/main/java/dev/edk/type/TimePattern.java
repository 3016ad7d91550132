package dev.edk.type;

import dev.edk.diagnostic.Text;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

/** A {@link DateTimeFormatter} pattern that reads strictly, so that 30 February is refused, with English names in any case. */
public final class TimePattern {
    private static final Map<String, TimePattern> CACHE = new ConcurrentHashMap<>();
    private static final int CACHED = 1000;

    private final String pattern;
    private final DateTimeFormatter formatter;

    private TimePattern(String pattern) {
        this.pattern = pattern;
        // Strict parsing of "yyyy" needs an era.
        formatter = new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendPattern(pattern)
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** Refuses the letters that are nearly always a slip for others, and would give wrong dates only now and then. */
    public static TimePattern of(String pattern) {
        if (CACHE.size() > CACHED) {
            CACHE.clear();
        }
        return CACHE.computeIfAbsent(pattern, text -> {
            if (text.replaceAll("'[^']*'", "").matches(".*[YwW].*")) {
                throw new IllegalArgumentException(
                        "Y, w and W count weeks by a locale's rules. Write y for the year, or use isoWeek().");
            }
            return new TimePattern(text);
        });
    }

    public String format(Instant time, ZoneId zone) {
        return formatter.format(time.atZone(zone));
    }

    /** The instant that the text names; the start of the day if it has no time. Throws {@link BadValue}. */
    public Instant parse(String text, ZoneId zone) {
        try {
            TemporalAccessor parts = formatter.parse(text);
            ZoneId where = Objects.requireNonNullElse(parts.query(TemporalQueries.zone()), zone);
            LocalDate day = LocalDate.from(parts);
            LocalTime clock = parts.query(TemporalQueries.localTime());
            if (clock != null) {
                return ScalarText.inZone(text, day.atTime(clock), where);
            }
            if (Arrays.stream(ChronoField.values())
                    .anyMatch(field -> field.isTimeBased() && parts.isSupported(field))) {
                throw new DateTimeException("partial time");
            }
            return Values.dateTime(day.atStartOfDay(where).toInstant());
        } catch (DateTimeException e) {
            throw new BadValue(text, "does not fit the pattern " + Text.quote(pattern));
        }
    }
}
