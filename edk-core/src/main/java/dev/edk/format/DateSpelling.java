package dev.edk.format;

import dev.edk.type.BadValue;
import dev.edk.type.TimePattern;
import java.time.DateTimeException;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The usual spellings of a date, each of which a time of day may follow. */
final class DateSpelling {
    private static final Pattern CLOCK = Pattern.compile(
            "(?i)(.+?)(?:T|,? +)([0-9]{1,2}):([0-9]{2})(?::([0-9]{2})(?:[.,]([0-9]{1,9}))?)?[ \u202F]?([AP]M)? ?(Z|UTC|GMT|[+-][0-9]{2}(?::?[0-9]{2})?)?");
    private static final Pattern YEAR_FIRST = Pattern.compile(
            "([0-9]{4})([-/.])([0-9]{1,2})\\2([0-9]{1,2})|((?:19|20)[0-9]{2})(0[1-9]|1[0-2])([0-9]{2})");
    private static final Pattern YEAR_LAST = Pattern.compile("([0-9]{1,2})([-/.])([0-9]{1,2})\\2([0-9]{4})");
    private static final Pattern SHORT_YEAR =
            Pattern.compile("[0-9]{1,2}[-/. ](?:[0-9]{1,2}|[A-Za-z]{3})[-/. ][0-9]{2}");
    private static final List<TimePattern> NAMED = Stream.of("MMM", "MMMM")
            .flatMap(month -> Stream.of("d[.] M yyyy", "d-M-yyyy", "d/M/yyyy", "M[.] d[,] yyyy")
                    .map(form -> TimePattern.of("[EEEE, ][EEE, ]" + form.replace("M", month))))
            .toList();

    private DateSpelling() {}

    /** A text split into its date and what follows, the latter in the standard spelling. */
    record Parts(String date, String clock) {}

    static Parts split(String text) {
        Matcher parts = CLOCK.matcher(text);
        if (text.length() > 100 || !parts.matches()) {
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
            return LocalDate.ofInstant(pattern.parse(date, ZoneOffset.UTC), ZoneOffset.UTC);
        } catch (BadValue e) {
            return null;
        }
    }

    static boolean shortYear(String date) {
        return SHORT_YEAR.matcher(date).matches();
    }

    private static @Nullable LocalDate of(String year, String month, String day) {
        try {
            return LocalDate.of(Integer.parseInt(year), Integer.parseInt(month), Integer.parseInt(day));
        } catch (DateTimeException e) {
            return null;
        }
    }
}
