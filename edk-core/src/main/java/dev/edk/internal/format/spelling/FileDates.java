package dev.edk.internal.format.spelling;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Location;
import dev.edk.internal.format.text.Literals;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.ScalarText;
import dev.edk.internal.value.TimePattern;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** How one file spells its dates: by the declared pattern, or in the usual ways with one order of day and month. */
final class FileDates {
    private static final Pattern SERIAL = Pattern.compile("[0-9]{1,7}([.,][0-9]{1,20})?");
    private static final String CENTURY = ".centuryFrom(1950)";
    private static final String CENTURY_MEANS = " Then 50 is 1950, and 49 is 2049.";
    /** How many dates in no usual spelling are tried for the patterns to advise. */
    private static final int TRIED = 1000;

    private final ReadOptions options;
    private final ZoneId zone;
    private final LocalDate dayZero;
    private final Optional<String> format;
    private final Evidence orders = new Evidence();
    /** Those between the day and the month. */
    private final Set<Character> separators = new TreeSet<>();

    private List<String> fitting = List.of();
    private int tried;
    private boolean monthFirst;

    FileDates(ReadOptions options, LocalDate dayZero) {
        this.options = options;
        this.dayZero = dayZero;
        zone = options.zoneId();
        format = options.dateFormat()
                .map(pattern -> options.centuryFrom()
                        .map(year -> TimePattern.withCentury(pattern, year))
                        .orElse(pattern));
    }

    void observe(Evidence.Sighting cell) {
        if (format.isPresent()) {
            return;
        }
        String date = DateSpelling.split(cell.text()).date();
        LocalDate dayFirst = DateSpelling.dayFirst(date);
        LocalDate other = DateSpelling.monthFirst(date);
        orders.weigh(dayFirst, other, cell);
        if (dayFirst != null || other != null) {
            separators.add(date.charAt(date.length() - "/yyyy".length()));
        } else if (tried++ < TRIED && DateSpelling.unambiguous(date) == null) {
            List<String> patterns = DateSpelling.patterns(date);
            List<String> common = fitting.stream().filter(patterns::contains).toList();
            fitting = fitting.isEmpty() ? patterns : common.isEmpty() ? fitting : common;
        }
    }

    boolean inDoubt() {
        return orders.inDoubt();
    }

    Optional<Boolean> monthFirst() {
        return orders.shown();
    }

    Optional<Diagnostic> settle(String file) {
        monthFirst = orders.secondWins(
                file,
                "the day first",
                "the month first",
                "Add the order to the source: " + order("d", "M") + " or " + order("M", "d") + ".");
        return orders.proof()
                .map(cell -> Code.LOGGED
                        .because("Dates were read with the " + (monthFirst ? "month" : "day") + " first, because of "
                                + cell + ".")
                        .withHelp("Pin this with " + (monthFirst ? order("M", "d") : order("d", "M")) + ".")
                        .at(new Location(file, cell.line())));
    }

    /** The option for an order, with the separators that the file uses. */
    private String order(String first, String second) {
        String between = separators.stream()
                .map(each -> separators.size() == 1 ? each.toString() : "[" + each + "]")
                .collect(Collectors.joining());
        return ".dateFormat(\"" + first + between + second + between + "yyyy\")";
    }

    /** The standard spelling of a date or a time. */
    String standard(Type type, String text) {
        DateSpelling.Parts parts = DateSpelling.split(text);
        String found = format.isPresent() ? declared(format.get(), type, text, parts) : usual(parts);
        if (found != null) {
            return found;
        }
        if (options.serialDates() && isSerial(text)) {
            return DateSpelling.ofSerial(serial(text), dayZero);
        }
        throw unreadable(type, text, parts.date());
    }

    private @Nullable String usual(DateSpelling.Parts parts) {
        LocalDate ordered = monthFirst ? DateSpelling.monthFirst(parts.date()) : DateSpelling.dayFirst(parts.date());
        LocalDate day = ordered != null ? ordered : DateSpelling.unambiguous(parts.date());
        return day == null ? null : day + parts.clock();
    }

    private @Nullable String declared(String pattern, Type type, String text, DateSpelling.Parts parts) {
        TimePattern reader = TimePattern.of(pattern);
        if (options.centuryFrom().isEmpty() && shortYear(pattern, text, parts.date())) {
            throw TimePattern.withoutCentury(text)
                    .withHelp("Add the century's first year to the source, as in " + CENTURY + "." + CENTURY_MEANS);
        }
        LocalDate day = parts.clock().isEmpty() ? null : DateSpelling.by(reader, parts.date());
        if (day != null) {
            return day + parts.clock();
        }
        if (DateSpelling.by(reader, text) != null) {
            return ScalarText.print(
                    type.kind() == Kind.DATE
                            ? reader.written(text).toInstant(ZoneOffset.UTC)
                            : reader.parse(text, zone));
        }
        // Other columns may have dates that need no pattern, unless this one casts doubt on them.
        day = pattern.matches("[yu].*d.*M.*") || NumberSpelling.plain(parts.date())
                ? null
                : DateSpelling.unambiguous(parts.date());
        return day == null ? null : day + parts.clock();
    }

    /** Whether what the text means depends on a century. */
    private static boolean shortYear(String pattern, String text, String date) {
        if (pattern.contains("yyy") || pattern.contains("uuu")) {
            return false;
        }
        TimePattern early = TimePattern.of(TimePattern.withCentury(pattern, 1600));
        TimePattern late = TimePattern.of(TimePattern.withCentury(pattern, 2000));
        return !Objects.equals(DateSpelling.by(early, text), DateSpelling.by(late, text))
                || !Objects.equals(DateSpelling.by(early, date), DateSpelling.by(late, date));
    }

    private static boolean isSerial(String text) {
        return SERIAL.matcher(text).matches() && serial(text) >= 1 && serial(text) < DateSpelling.SERIALS;
    }

    private static double serial(String text) {
        return Double.parseDouble(text.replace(',', '.'));
    }

    private BadValue unreadable(Type type, String text, String date) {
        String not = "is not a " + type.kind().label();
        List<String> own = DateSpelling.patterns(date);
        List<String> common = fitting.stream().filter(own::contains).toList();
        List<String> patterns = common.isEmpty() ? own : common;
        if (date.matches(ScalarText.DATE) && format.isEmpty()) {
            return new BadValue(text, not + ": the calendar has no such day");
        }
        if (patterns.isEmpty() && isSerial(text)) {
            return new BadValue(text, not + ", but a number")
                    .withHelp(
                            "If it is a spreadsheet's serial date, a count of days, add .serialDates() to the source.");
        }
        if (patterns.isEmpty() && text.matches("[0-9]{9,}(\\.[0-9]+)?")) {
            return new BadValue(text, not + ", but a number")
                    .withHelp(
                            "If it counts the time since 1970, declare the column a number and convert it in a pipeline.");
        }
        boolean century = options.centuryFrom().isEmpty()
                && !patterns.isEmpty()
                && patterns.stream().allMatch(TimePattern::lacksCentury);
        BadValue problem = format.isPresent()
                ? new BadValue(
                        text,
                        "does not fit the pattern "
                                + Literals.of(options.dateFormat().orElseThrow()))
                : century ? TimePattern.withoutCentury(text) : new BadValue(text, not + " in any usual spelling");
        return problem.withHelp(
                patterns.isEmpty()
                        ? "Correct the value, or give the source the dateFormat of the whole column, a DateTimeFormatter pattern with a day, a month and a year."
                        : (format.isPresent() ? "If the whole file is written so, change to " : "Give the source ")
                                + patterns.stream()
                                        .map(pattern ->
                                                ".dateFormat(" + Literals.of(pattern) + ")" + (century ? CENTURY : ""))
                                        .collect(Collectors.joining(" or "))
                                + "." + (century ? CENTURY_MEANS : ""));
    }
}
