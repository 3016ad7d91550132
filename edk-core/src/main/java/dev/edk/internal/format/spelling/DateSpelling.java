package dev.edk.internal.format.spelling;

import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.TimePattern;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The usual spellings of a date, each of which a time of day may follow. */
public final class DateSpelling {
    /** The day from which most spreadsheets count. */
    public static final LocalDate DAY_ZERO = LocalDate.of(1899, 12, 30);

    /** The serial of the first day past the year 9999. */
    public static final int SERIALS = 2_958_466;

    private static final Pattern CLOCK = Pattern.compile(
            "(?i)(.+?)(?:T|,? +)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,]([0-9]{1,9}))?)?[ \u202F]?([AP]M)? ?(Z|UTC|GMT|[+-][0-9]{2}(?::?[0-9]{2})?)?");
    private static final Pattern YEAR_FIRST = Pattern.compile(
            "([0-9]{4})([-/.])([0-9]{1,2})\\2([0-9]{1,2})|((?:19|20)[0-9]{2})(0[1-9]|1[0-2])([0-9]{2})");
    private static final Pattern YEAR_LAST = Pattern.compile("([0-9]{1,2})([-/.])([0-9]{1,2})\\2([0-9]{4})");
    private static final Pattern THREE_PARTS = Pattern.compile(
            "(?:[0-9]{1,4}|[A-Za-z]{3,9})([-/., ]{1,2})(?:[0-9]{1,2}|[A-Za-z]{3,9})([-/., ]{1,2})[0-9]{1,4}");
    private static final int MILLIS_PER_DAY = 86_400_000;
    /** The serial of 29 February 1900, a day that spreadsheets believe in. */
    private static final int FALSE_LEAP_DAY = 60;

    private static final List<TimePattern> NAMED = Stream.of("MMM", "MMMM")
            .flatMap(month -> Stream.of("d[.] M yyyy", "d-M-yyyy", "d/M/yyyy", "M[.] d[,] yyyy")
                    .map(form -> TimePattern.of("[EEEE, ][EEE, ]" + form.replace("M", month))))
            .toList();

    private DateSpelling() {}

    /** A text split into its date and what follows, the latter in the standard spelling. */
    public record Parts(String date, String clock) {}

    public static Parts split(String text) {
        Matcher parts = CLOCK.matcher(text);
        if (text.length() > 100 || text.indexOf(':') < 0 || !parts.matches()) {
            return new Parts(text, "");
        }
        int hour = Integer.parseInt(parts.group(2));
        if (parts.group(6) != null) {
            hour = hour < 1 || hour > 12 ? 99 : hour % 12 + (parts.group(6).equalsIgnoreCase("PM") ? 12 : 0);
        }
        return new Parts(
                parts.group(1),
                String.format(
                        Locale.ROOT,
                        "T%02d:%s:%s.%s%s",
                        hour,
                        parts.group(3),
                        Objects.toString(parts.group(4), "00"),
                        Objects.toString(parts.group(5), "0"),
                        Objects.toString(parts.group(7), "")
                                .toUpperCase(Locale.ROOT)
                                .replace("GMT", "Z")));
    }

    /** A date whose year comes last, read with the day first; null if it has no such reading. */
    static @Nullable LocalDate dayFirst(String date) {
        Matcher parts = YEAR_LAST.matcher(date);
        return parts.matches() ? of(parts.group(4), parts.group(3), parts.group(1)) : null;
    }

    static @Nullable LocalDate monthFirst(String date) {
        Matcher parts = YEAR_LAST.matcher(date);
        return parts.matches() ? of(parts.group(4), parts.group(1), parts.group(3)) : null;
    }

    /** A date whose year comes first or whose month has a name; null for any other text. */
    static @Nullable LocalDate unambiguous(String date) {
        Matcher parts = YEAR_FIRST.matcher(date);
        if (parts.matches()) {
            return parts.group(1) != null
                    ? of(parts.group(1), parts.group(3), parts.group(4))
                    : of(parts.group(5), parts.group(6), parts.group(7));
        }
        return date.chars().noneMatch(Character::isLetter)
                ? null
                : NAMED.stream()
                        .map(pattern -> by(pattern, date))
                        .filter(Objects::nonNull)
                        .findFirst()
                        .orElse(null);
    }

    static @Nullable LocalDate by(TimePattern pattern, String date) {
        try {
            return pattern.written(date).toLocalDate();
        } catch (BadValue e) {
            return null;
        }
    }

    /** The patterns that read a date, among those that no file is tried with unless it names them. */
    static List<String> patterns(String date) {
        Matcher parts = THREE_PARTS.matcher(date);
        Stream<String> forms = parts.matches()
                ? Stream.of("d M yy", "M d yy", "yy M d", "d M yyyy", "M d yyyy", "yyyy M d", "yyyy d M")
                        .map(form -> form.split(" ", -1))
                        .map(each -> each[0] + parts.group(1) + each[1] + parts.group(2) + each[2])
                        .flatMap(form -> Stream.of("M", "MMM", "MMMM").map(month -> form.replace("M", month)))
                : date.length() <= "ddMMMyyyy".length()
                        ? Stream.of("ddMMyyyy", "MMddyyyy", "ddMMyy", "MMddyy", "yyMMdd", "ddMMMyyyy", "ddMMMyy")
                        : Stream.empty();
        return forms.filter(form -> by(TimePattern.of(form), date) != null).toList();
    }

    /** A count of days, to the millisecond, in the standard spelling. Midnight is left out. */
    public static String ofSerial(double serial, LocalDate dayZero) {
        LocalDateTime time = dayZero.atStartOfDay()
                .plus(Math.round(serial * MILLIS_PER_DAY), ChronoUnit.MILLIS)
                .plusDays(dayZero.equals(DAY_ZERO) && serial < FALSE_LEAP_DAY ? 1 : 0);
        return standard(time);
    }

    public static String standard(LocalDateTime time) {
        return time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : time.toString();
    }

    private static @Nullable LocalDate of(String year, String month, String day) {
        try {
            return LocalDate.of(Integer.parseInt(year), Integer.parseInt(month), Integer.parseInt(day));
        } catch (DateTimeException e) {
            return null;
        }
    }
}
