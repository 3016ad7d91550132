package dev.edk.format;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Location;
import dev.edk.graph.ReadOptions;
import dev.edk.type.BadValue;
import dev.edk.type.JsonValueReader;
import dev.edk.type.Kind;
import dev.edk.type.ScalarText;
import dev.edk.type.TimePattern;
import dev.edk.type.Type;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the scalars of one file. First {@link #observe} sees every cell, then {@link #settle} picks the one reading that the file allows. */
final class Spellings implements JsonValueReader.Scalars {
    private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1", "on");
    private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0", "off");

    private final ReadOptions options;
    private final ZoneId zone;
    private final Optional<Character> separator;
    private final Evidence marks = new Evidence();
    private final Evidence orders = new Evidence();
    private char mark;
    private boolean monthFirst;

    /** Where the separator is a comma, as in JSON, a lone point in a fraction is a decimal point. */
    Spellings(ReadOptions options, Optional<Character> separator) {
        this.options = options;
        this.zone = options.zoneId();
        this.separator = separator;
        this.mark = options.decimalMark().orElse('.');
    }

    void observe(Type type, String cell, long line, String column) {
        String text = strip(cell);
        if (type.kind().number() && options.decimalMark().isEmpty() && !NumberSpelling.plain(text)) {
            String point = NumberSpelling.standard(text, '.');
            String comma = NumberSpelling.standard(text, ',');
            boolean standard = separator.equals(Optional.of(','))
                    && text.equals(point)
                    && (type.kind() != Kind.INTEGER || !text.endsWith(".000"));
            marks.weigh(point, standard ? null : comma, new Evidence.Sighting(line, column, text));
        } else if ((type.kind() == Kind.DATE || type.kind() == Kind.DATE_TIME)
                && options.dateFormat().isEmpty()) {
            String date = DateSpelling.split(text).date();
            orders.weigh(
                    DateSpelling.dayFirst(date),
                    DateSpelling.monthFirst(date),
                    new Evidence.Sighting(line, column, text));
        }
    }

    /** Whether a cell seen so far can only have a decimal point. */
    boolean provesPoint() {
        return marks.proof()
                .filter(cell -> NumberSpelling.standard(cell.text(), '.') != null)
                .isPresent();
    }

    /** Gives what the author should know about the reading. */
    List<Diagnostic> settle(String file) {
        if (marks.secondWins(
                file,
                "a decimal point",
                "a decimal comma",
                "Add .decimalMark('.') or .decimalMark(',') to the source.")) {
            mark = ',';
        }
        monthFirst = orders.secondWins(
                file,
                "the day first",
                "the month first",
                "Add the order to the source, as in .dateFormat(\"d/M/yyyy\") or .dateFormat(\"M/d/yyyy\").");
        Stream<Diagnostic> comma = marks.proof().filter(cell -> mark == ',').stream()
                .map(cell -> Code.LOGGED
                        .because("Numbers were read with a decimal comma, because of " + cell + ".")
                        .withHelp("Pin this with .decimalMark(',').")
                        .at(new Location(file, cell.line())));
        return Stream.concat(comma, orders.proof().stream().map(cell -> {
                    String pattern = (monthFirst ? "M/d/yyyy" : "d/M/yyyy")
                            .replace('/', cell.text().replaceAll("[0-9]", "").charAt(0));
                    return Code.LOGGED
                            .because("Dates were read with the " + (monthFirst ? "month" : "day")
                                    + " first, because of " + cell + ".")
                            .withHelp("Pin this with .dateFormat(\"" + pattern + "\").")
                            .at(new Location(file, cell.line()));
                }))
                .toList();
    }

    char mark() {
        return mark;
    }

    static String strip(String cell) {
        return cell.indexOf('\u00A0') < 0
                ? cell.strip()
                : cell.replace('\u00A0', ' ').strip();
    }

    @Override
    public Object parse(Type type, String cell) {
        if (type.kind() == Kind.STRING) {
            return ScalarText.parse(type, cell, zone);
        }
        String text = strip(cell);
        String standard =
                switch (type.kind()) {
                    case BOOLEAN ->
                        TRUE.contains(text.toLowerCase(Locale.ROOT))
                                ? "true"
                                : FALSE.contains(text.toLowerCase(Locale.ROOT)) ? "false" : null;
                    case INTEGER, FLOAT, DECIMAL ->
                        NumberSpelling.plain(text) || text.matches("[-+]?[A-Za-z]+")
                                ? text
                                : NumberSpelling.standard(text, mark);
                    case DATE, DATE_TIME -> time(type, text);
                    case STRING, ARRAY, SET, DICT, STRUCT, VARIANT -> null;
                };
        if (standard == null) {
            throw type.kind().number() && NumberSpelling.standard(text, mark == '.' ? ',' : '.') != null
                    ? new BadValue(
                            text,
                            "is not a number where the decimal mark is '" + mark
                                    + "', which .decimalMark(...) on the source sets")
                    : ScalarText.notA(type, text);
        }
        try {
            return standard(type, standard, zone);
        } catch (BadValue e) {
            throw e.spelt(text);
        }
    }

    /** Reads the standard spelling. A Date may come with a time of midnight, as spreadsheets write it. */
    static Object standard(Type type, String text, ZoneId zone) {
        return ScalarText.parse(
                type,
                type.kind() == Kind.DATE && text.length() > 10
                        ? text.replaceFirst("[T ]00:00(:00(\\.0+)?)?(Z|\\+00(:00)?)?$", "")
                        : text,
                zone);
    }

    private @Nullable String time(Type type, String text) {
        DateSpelling.Parts parts = DateSpelling.split(text);
        if (options.dateFormat().isPresent()) {
            TimePattern pattern = TimePattern.of(options.dateFormat().get());
            LocalDate day = parts.clock().isEmpty() ? null : DateSpelling.by(pattern, parts.date());
            if (day != null) {
                return day + parts.clock();
            }
            boolean iso = parts.date().matches(ScalarText.DATE)
                    && !options.dateFormat().get().matches("[yu].*d.*M.*");
            if (iso && DateSpelling.by(pattern, text) == null) {
                return parts.date() + parts.clock();
            }
            return ScalarText.print(pattern.parse(text, type.kind() == Kind.DATE ? ZoneOffset.UTC : zone));
        }
        LocalDate day = Optional.ofNullable(
                        monthFirst ? DateSpelling.monthFirst(parts.date()) : DateSpelling.dayFirst(parts.date()))
                .orElseGet(() -> DateSpelling.unambiguous(parts.date()));
        if (day == null) {
            throw new BadValue(
                    text,
                    DateSpelling.shortYear(parts.date())
                            ? "has a year of two digits, which needs .dateFormat(...) on the source"
                            : parts.date().matches(ScalarText.DATE)
                                    ? "is not a " + type.kind().label() + ": the calendar has no such day"
                                    : "is not a " + type.kind().label()
                                            + " in any usual spelling; another spelling needs .dateFormat(...) on the source");
        }
        return day + parts.clock();
    }
}
