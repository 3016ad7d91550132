package dev.edk.internal.format.spelling;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the scalars of one file. First {@link #observe} sees every cell, then {@link #settle} picks the one reading that the file allows. */
public final class Spellings implements JsonValueReader.Scalars {
    private static final Set<String> TRUE = Set.of("true", "t", "yes", "y", "1", "on");
    private static final Set<String> FALSE = Set.of("false", "f", "no", "n", "0", "off");

    /** Words, and the zeros that databases write for no date, cannot be a value that is only misspelt. */
    private static final Pattern NO_VALUE = Pattern.compile("\\P{Nd}*|#DIV/0!|0+[-/.]0+[-/.][0: ]+");

    private final ZoneId zone;
    private final FileNumbers numbers;
    private final FileDates dates;

    /** For JSON and Parquet. They count as separated by commas, so a lone point in a fraction is a decimal point. */
    public Spellings(ReadOptions options) {
        this(options, Optional.of(','), DateSpelling.DAY_ZERO);
    }

    public Spellings(ReadOptions options, Grid grid) {
        this(options, grid.separator(), grid.dayZero());
    }

    private Spellings(ReadOptions options, Optional<Character> separator, LocalDate dayZero) {
        zone = options.zoneId();
        numbers = new FileNumbers(options, separator);
        dates = new FileDates(options, dayZero);
    }

    /** Whether a text reads as a number, a date or a boolean in some file. */
    public static boolean valueLike(String cell) {
        String text = strip(cell);
        return Amount.of(text, List.of("%")).isNumber()
                || dateLike(text)
                || text.equalsIgnoreCase("true")
                || text.equalsIgnoreCase("false");
    }

    public static boolean dateLike(String text) {
        String date = DateSpelling.split(text).date();
        return !NumberSpelling.plain(date)
                && (DateSpelling.unambiguous(date) != null
                        || !DateSpelling.patterns(date).isEmpty());
    }

    public void observe(Type type, String cell, long line, String column) {
        if (type.kind().number()) {
            numbers.observe(type, new Evidence.Sighting(line, column, strip(cell)));
        } else if (type.kind() == Kind.DATE || type.kind() == Kind.DATE_TIME) {
            dates.observe(new Evidence.Sighting(line, column, strip(cell)));
        }
    }

    /** A workbook's own numbers have no spelling, but their format may show a currency. */
    public void observe(Type type, Grid.Cell cell, long line, String column) {
        if (cell.spelt()) {
            observe(type, cell.text(), line, column);
        } else if (type.kind().number() && cell.format().isPresent()) {
            numbers.observeUnit(cell.format().get().currency(), new Evidence.Sighting(line, column, cell.text()));
        }
    }

    /** Empty unless the cells so far show one decimal mark. */
    public Optional<Boolean> decimalComma() {
        return numbers.decimalComma();
    }

    /** Empty unless the cells so far show one order of day and month. */
    public Optional<Boolean> monthFirst() {
        return dates.monthFirst();
    }

    /** Whether a cell so far has two readings, and no other tells which. */
    public boolean inDoubt() {
        return numbers.inDoubt() || dates.inDoubt();
    }

    public boolean mixesUnits() {
        return numbers.mixesUnits();
    }

    /** Gives what the author should know about the reading. */
    public List<Diagnostic> settle(String file) {
        return Stream.concat(numbers.settle(file).stream(), dates.settle(file).stream())
                .toList();
    }

    public char mark() {
        return numbers.mark();
    }

    public static String strip(String cell) {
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
        try {
            return standard(
                    type,
                    switch (type.kind()) {
                        case BOOLEAN -> flag(text);
                        case INTEGER, FLOAT, DECIMAL -> numbers.standard(type, text);
                        case DATE, DATE_TIME -> dates.standard(type, text);
                        case STRING, ARRAY, SET, DICT, STRUCT, VARIANT -> throw ScalarText.notA(type, text);
                    },
                    zone);
        } catch (BadValue e) {
            throw NO_VALUE.matcher(text).matches()
                    ? ScalarText.notA(type, text)
                            .withHelp(NullMarkers.advice(type, text) + " If not, declare a String.")
                    : e.spelt(text);
        }
    }

    private static String flag(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        return TRUE.contains(lower) ? "true" : FALSE.contains(lower) ? "false" : text;
    }

    /** Reads the standard spelling. A Date may come with a time of midnight, as spreadsheets write it. */
    public static Object standard(Type type, String text, ZoneId zone) {
        if (type.kind() != Kind.DATE || text.length() <= "yyyy-MM-dd".length()) {
            return ScalarText.parse(type, text, zone);
        }
        String date = text.replaceFirst("[T ]00:00(:00(\\.0+)?)?(Z|\\+00(:00)?)?$", "");
        if (date.matches(ScalarText.DATE + "[T ][0-9]{2}:.*")) {
            throw new BadValue(text, "is not a Date: it has a time of day").withHelp("Declare the column an Instant.");
        }
        return ScalarText.parse(type, date, zone);
    }
}
