package dev.edk.internal.value;

import dev.edk.diagnostic.Code;
import dev.edk.internal.text.Text;
import java.text.ParsePosition;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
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
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A {@link DateTimeFormatter} pattern that reads strictly, so that 30 February is refused, with English names in any case. Its
 * text may end in the first year of the century that years of two digits lie in, as in "dd-MM-yy{1950}", and then in "{date}" to read the date and the clock as they are written, whatever their zone.
 */
public final class TimePattern {
    private static final Map<String, TimePattern> CACHE = new ConcurrentHashMap<>();
    private static final int CACHED = 1000;
    private static final int CENTURY = 100;
    private static final int LAST_YEAR = 9999;
    private static final Pattern WITH_CENTURY = Pattern.compile("(?s)(.*)\\{([0-9]{1,4})}");
    private static final String AS_WRITTEN = "{date}";

    /** Quoted text, the letters of a year, or those of a zone's name. */
    private static final Pattern PIECE = Pattern.compile("'[^']*'|(y+|u+)|(z+)");

    /** What may name a zone in a pattern's literal text: an offset that some zone has, Z, UTC or GMT, or another name in capitals. */
    private static final Pattern LITERAL_ZONE = Pattern.compile(
            "(?i:UTC|GMT)([+-](?:(?:1[0-4]|0[0-9])(?::?(?:00|30|45))?|[0-9](?::(?:00|30|45))?))(?![0-9])"
                    + "|([+-](?:1[0-4]|0[0-9]):?(?:00|30|45)|\\+00|[+-](?:1[0-4]|0[1-9]))(?![0-9])"
                    + "|(?<!\\p{L})(?:(Z|(?i:UTC|GMT))|[A-Z]{3,5})(?!\\p{L})");

    private final String pattern;
    private final DateTimeFormatter formatter;
    /** Whether the year is a lone y without a century, which takes any number of digits. */
    private final boolean openYear;

    private final boolean asWritten;

    /** Reads what comes before a zone's name, if the pattern has one. */
    private final Optional<DateTimeFormatter> beforeName;

    /** The zone that the pattern's own text states as 'Z' does. */
    private final Optional<MatchResult> literalZone;

    /** Whether it has a letter for a zone. */
    private final boolean hasZoneLetter;

    private TimePattern(String whole) {
        asWritten = whole.endsWith(AS_WRITTEN);
        String text = withoutMark(whole);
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
        beforeName = PIECE.matcher(pattern)
                .results()
                .filter(piece -> piece.group(2) != null)
                .findFirst()
                .map(piece -> new TimePattern(pattern.substring(0, piece.start()) + text.substring(pattern.length()))
                        .formatter);
        hasZoneLetter = pattern.replaceAll("'[^']*'", "").matches("(?s).*[VvzOXxZ].*");
        literalZone = LITERAL_ZONE
                .matcher(literals(pattern))
                .results()
                .filter(found -> fixed(found).isPresent() || ZoneNames.has(found.group()))
                .findFirst();
    }

    /** With a space for each field. Before the hour only UTC and GMT count, and without one nothing does. */
    private static String literals(String pattern) {
        String text = Pattern.compile("'([^']*)'|([HhKk])|[A-Za-z]")
                .matcher(pattern)
                .replaceAll(piece -> piece.group(1) != null
                        ? Matcher.quoteReplacement(piece.group(1))
                        : piece.group(2) != null ? "\0" : " ");
        int hour = text.indexOf('\0');
        return hour < 0 ? "" : text.substring(0, hour).replaceAll("(?i)(UTC|GMT)|.", "$1 ") + text.substring(hour);
    }

    private static Optional<ZoneId> fixed(MatchResult literal) {
        String offset = Objects.toString(
                literal.group(1), Objects.toString(literal.group(2), literal.group(3) == null ? "" : "Z"));
        return Optional.of(offset)
                .filter(id -> !id.isEmpty())
                .map(id -> ZoneOffset.of(id.replaceFirst("(?<=^[+-])(?=[0-9]:)", "0")));
    }

    /** The text of a pattern that reads dates: none moves to another day for its zone. */
    public static String forDates(String pattern) {
        try {
            return of(pattern).hasZoneLetter || of(pattern).statesZone() ? pattern + AS_WRITTEN : pattern;
        } catch (IllegalArgumentException | DateTimeException e) {
            // The operator that is given the pattern refuses it.
            return pattern;
        }
    }

    private static String withoutMark(String pattern) {
        return pattern.endsWith(AS_WRITTEN) ? pattern.substring(0, pattern.length() - AS_WRITTEN.length()) : pattern;
    }

    /** Whether times are printed in another zone than the one that is given. */
    public boolean statesZone() {
        return literalZone.isPresent() && !hasZoneLetter;
    }

    /** The text of a pattern whose years of two digits lie in the hundred years from the given one. */
    public static String withCentury(String pattern, int firstYear) {
        if (firstYear < CENTURY || firstYear + CENTURY - 1 > LAST_YEAR) {
            throw Code.INVALID_ARGUMENT.error(
                    "A century cannot start in the year " + firstYear + ".",
                    "Give its first year in full: with 1950, 50 is 1950 and 49 is 2049.");
        }
        return pattern + "{" + firstYear + "}";
    }

    /** Whether the pattern reads years of two digits, and does not say of which century. */
    public static boolean lacksCentury(String pattern) {
        return !WITH_CENTURY.matcher(withoutMark(pattern)).matches() && hasYear(pattern, 2);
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
        return formatter.format(time.atZone(literalZone
                .filter(literal -> statesZone() && !asWritten)
                .map(literal -> fixed(literal)
                        .orElseGet(() -> ZoneNames.offsets(literal.group(), LocalDateTime.ofInstant(time, zone), zone)
                                .get(0)))
                .orElse(zone)));
    }

    /** The instant that the text names; the start of the day if it has no time. Throws {@link BadValue}. */
    public Instant parse(String text, ZoneId zone) {
        if (asWritten) {
            return Values.dateTime(written(text).toInstant(ZoneOffset.UTC));
        }
        TemporalAccessor parts = parts(text);
        LocalDateTime local = local(text, parts);
        ZoneId where = zone(text, parts, local, zone);
        return parts.query(TemporalQueries.localTime()) == null
                ? Values.dateTime(local.toLocalDate().atStartOfDay(where).toInstant())
                : ScalarText.inZone(text, local, where);
    }

    /** The date and the clock, whatever their zone. Throws {@link BadValue}. */
    public LocalDateTime written(String text) {
        return local(text, parts(text));
    }

    private TemporalAccessor parts(String text) {
        try {
            return formatter.parse(text);
        } catch (DateTimeException e) {
            throw unfit(text);
        }
    }

    private BadValue unfit(String text) {
        return new BadValue(text, "does not fit the pattern " + Text.quote(pattern));
    }

    private LocalDateTime local(String text, TemporalAccessor parts) {
        LocalDate day = parts.query(TemporalQueries.localDate());
        LocalTime clock = parts.query(TemporalQueries.localTime());
        if (day == null
                || (clock == null
                        && Arrays.stream(ChronoField.values())
                                .anyMatch(field -> field.isTimeBased() && parts.isSupported(field)))) {
            throw unfit(text);
        }
        if (openYear && day.getYear() < CENTURY && !text.contains(String.format(Locale.ROOT, "%04d", day.getYear()))) {
            throw withoutCentury(text);
        }
        return Values.date(day).atTime(Objects.requireNonNullElse(clock, LocalTime.MIDNIGHT));
    }

    /** An offset counts first, then a name or a region, then the pattern's own text, which may be in an optional part. */
    private ZoneId zone(String text, TemporalAccessor parts, LocalDateTime local, ZoneId own) {
        ZoneOffset offset = parts.query(TemporalQueries.offset());
        if (offset != null) {
            return offset;
        }
        ZoneId region = parts.query(TemporalQueries.zoneId());
        if (region != null) {
            return name(text, region)
                    .<ZoneId>map(name -> ZoneNames.offset(text, name, local, own))
                    .orElse(region);
        }
        return literalZone
                .filter(literal ->
                        text.toUpperCase(Locale.ROOT).contains(literal.group().toUpperCase(Locale.ROOT)))
                .map(literal -> fixed(literal).orElseGet(() -> ZoneNames.offset(text, literal.group(), local, own)))
                .orElse(own);
    }

    /** The name from which Java has made a region, unless the text spells the region out, as "GMT+02:00" does. */
    private Optional<String> name(String text, ZoneId region) {
        ParsePosition start = new ParsePosition(0);
        return beforeName
                .map(before -> before.parseUnresolved(text, start))
                .flatMap(before -> ZoneNames.at(text, start.getIndex()))
                .filter(name -> name.length() >= region.getId().length()
                        || !text.regionMatches(
                                true,
                                start.getIndex(),
                                region.getId(),
                                0,
                                region.getId().length()));
    }
}
