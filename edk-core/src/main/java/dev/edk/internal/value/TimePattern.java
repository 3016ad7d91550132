package dev.edk.internal.value;

import dev.edk.diagnostic.Code;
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
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A {@link DateTimeFormatter} pattern that reads strictly, so that 30 February is refused, with English names in any case. Its
 * text may end in the first year of the century that years of two digits lie in, as in "dd-MM-yy{1950}".
 */
public final class TimePattern {
    private static final Map<String, TimePattern> CACHE = new ConcurrentHashMap<>();
    private static final int CACHED = 1000;
    private static final int CENTURY = 100;
    private static final int LAST_YEAR = 9999;
    private static final Pattern WITH_CENTURY = Pattern.compile("(?s)(.*)\\{([0-9]{1,4})}");
    /** Quoted text, or the letters of a year. */
    private static final Pattern PIECE = Pattern.compile("'[^']*'|(y+|u+)");

    private final String pattern;
    private final DateTimeFormatter formatter;
    /** Whether the year is a lone y without a century, which takes any number of digits. */
    private final boolean openYear;

    private TimePattern(String text) {
        Matcher century = WITH_CENTURY.matcher(text);
        boolean stated = century.matches();
        pattern = stated ? century.group(1) : text;
        DateTimeFormatterBuilder builder = new DateTimeFormatterBuilder().parseCaseInsensitive();
        int appended = 0;
        for (Matcher piece = PIECE.matcher(pattern); piece.find(); ) {
            String year = Objects.toString(piece.group(1), "");
            if (stated && (year.length() == 1 || year.length() == 2)) {
                builder.appendPattern(pattern.substring(appended, piece.start()))
                        .appendValueReduced(
                                ChronoField.YEAR, 2, year.length() == 1 ? 4 : 2, Integer.parseInt(century.group(2)));
                appended = piece.end();
            }
        }
        openYear = !stated && hasYear(pattern, 1);
        // Strict parsing of "yyyy" needs an era.
        formatter = builder.appendPattern(pattern.substring(appended))
                .parseDefaulting(ChronoField.ERA, 1)
                .toFormatter(Locale.ENGLISH)
                .withResolverStyle(ResolverStyle.STRICT);
    }

    /** The text of a pattern whose years of two digits lie in the hundred years from the given one. */
    public static String withCentury(String pattern, int firstYear) {
        if (firstYear < CENTURY || firstYear + CENTURY - 1 > LAST_YEAR) {
            throw Code.INVALID_ARGUMENT
                    .because("A century cannot start in the year " + firstYear + ".")
                    .withHelp("Give its first year in full: with 1950, 50 is 1950 and 49 is 2049.")
                    .error();
        }
        return pattern + "{" + firstYear + "}";
    }

    /** Whether the pattern reads years of two digits, and does not say of which century. */
    public static boolean lacksCentury(String pattern) {
        return !WITH_CENTURY.matcher(pattern).matches() && hasYear(pattern, 2);
    }

    private static boolean hasYear(String pattern, int letters) {
        return PIECE.matcher(pattern)
                .results()
                .anyMatch(piece -> piece.group(1) != null && piece.group(1).length() == letters);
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

    public static BadValue withoutCentury(String text) {
        return new BadValue(text, "has a year of two digits, and its century is not stated");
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
            if (openYear
                    && day.getYear() < CENTURY
                    && !text.contains(String.format(Locale.ROOT, "%04d", day.getYear()))) {
                throw withoutCentury(text);
            }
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
