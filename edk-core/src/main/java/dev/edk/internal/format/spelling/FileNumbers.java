package dev.edk.internal.format.spelling;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Location;
import dev.edk.internal.format.text.Literals;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.math.BigDecimal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How one file spells its numbers: one decimal mark for the file, and one currency or unit for each column. */
final class FileNumbers {
    private static final String PERCENT = "%";
    private static final Pattern WORD = Pattern.compile("[-+]?[A-Za-z]+");

    private record Unit(String name, Evidence.Sighting cell) {}

    private final ReadOptions options;
    private final boolean commaSeparated;
    private final List<String> units;
    private final Evidence marks = new Evidence();
    private final Map<String, Unit> firstUnits = new HashMap<>();

    /** The first cell whose unit is not that of the cells above it. */
    private @Nullable Unit oddUnit;

    private char mark;

    FileNumbers(ReadOptions options, Optional<Character> separator) {
        this.options = options;
        commaSeparated = separator.equals(Optional.of(','));
        units = Stream.concat(options.units().stream(), Stream.of(PERCENT).filter(sign -> options.percentAsFraction()))
                .toList();
        mark = options.decimalMark().orElse('.');
    }

    void observe(Type type, Evidence.Sighting cell) {
        // Once a decimal point is shown, a further one adds nothing.
        if (NumberSpelling.plain(cell.text())
                || (units.isEmpty()
                        && ScalarText.isPlainNumber(cell.text())
                        && marks.shown().equals(Optional.of(false)))) {
            return;
        }
        Amount amount = Amount.of(cell.text(), units);
        String point = NumberSpelling.standard(amount.number(), '.');
        String comma = NumberSpelling.standard(amount.number(), ',');
        if (point != null || comma != null) {
            observeUnit(amount.unit(), cell);
        }
        if (options.decimalMark().isEmpty()) {
            boolean standard = commaSeparated
                    && cell.text().equals(point)
                    && (type.kind() != Kind.INTEGER || !cell.text().endsWith(".000"));
            marks.weigh(point, standard && !cell.text().equals(comma) ? null : comma, cell);
        }
    }

    void observeUnit(String name, Evidence.Sighting cell) {
        if (name.isEmpty() || oddUnit != null) {
            return;
        }
        Unit first = firstUnits.computeIfAbsent(cell.column(), column -> new Unit(name, cell));
        if (!first.name().equals(name)) {
            oddUnit = new Unit(name, cell);
        }
    }

    boolean inDoubt() {
        return marks.inDoubt();
    }

    Optional<Boolean> decimalComma() {
        return marks.shown();
    }

    boolean mixesUnits() {
        return oddUnit != null;
    }

    char mark() {
        return mark;
    }

    Optional<Diagnostic> settle(String file) {
        if (oddUnit != null) {
            Evidence.Sighting cell = oddUnit.cell();
            Unit first = Objects.requireNonNull(firstUnits.get(cell.column()));
            throw Evidence.ambiguous(
                    "Column " + Text.quote(cell.column()) + " mixes two currencies or units: "
                            + Text.quote(first.name()) + " on line "
                            + first.cell().line() + ", and " + Text.quote(oddUnit.name()) + " on line " + cell.line()
                            + ". Such numbers do not add up.",
                    "Give the unit a column of its own, or declare this one a String and take it apart in a pipeline.",
                    file,
                    cell);
        }
        if (!marks.secondWins(
                file,
                "a decimal point",
                "a decimal comma",
                "Add .decimalMark('.') or .decimalMark(',') to the source.")) {
            return Optional.empty();
        }
        mark = ',';
        return marks.proof()
                .map(cell -> Code.LOGGED
                        .because("Numbers were read with a decimal comma, because of " + cell + ".")
                        .withHelp("Pin this with .decimalMark(',').")
                        .at(new Location(file, cell.line())));
    }

    /** The standard spelling of a number. Words are left as they are, since some are Floats. */
    String standard(Type type, String text) {
        if (NumberSpelling.plain(text)
                || (mark == '.' && units.isEmpty() && ScalarText.isPlainNumber(text))
                || WORD.matcher(text).matches()) {
            return text;
        }
        Amount amount = Amount.of(text, units);
        String standard = NumberSpelling.standard(amount.number(), mark);
        if (standard == null) {
            throw amount.isNumber() ? otherMark(text) : noNumber(type, text);
        }
        return options.percentAsFraction() && amount.unit().equals(PERCENT) && standard.matches(ScalarText.NUMBER)
                ? new BigDecimal(standard).movePointLeft(2).toPlainString()
                : standard;
    }

    private BadValue otherMark(String text) {
        return new BadValue(text, "is not a number where the decimal mark is '" + mark + "'")
                .withHelp("If the whole file is written so, give the source .decimalMark('" + (mark == '.' ? ',' : '.')
                        + "').");
    }

    private static BadValue noNumber(Type type, String text) {
        return Amount.undeclaredUnit(text)
                .map(unit -> new BadValue(
                                text, "has the unit " + Text.quote(unit) + ", which the source does not declare")
                        .withHelp(
                                unit.equals(PERCENT)
                                        ? "Add .units(\"%\") to the source to read 12% as 12, or .percentAsFraction() to read it as 0.12."
                                        : "If that is the unit of the whole column, add .units(" + Literals.of(unit)
                                                + ") to the source."))
                .orElseGet(() -> ScalarText.notA(type, text));
    }
}
