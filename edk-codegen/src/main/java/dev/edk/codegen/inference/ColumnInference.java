package dev.edk.codegen.inference;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.format.spelling.Amount;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.format.spelling.NullMarkers;
import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.format.text.Literals;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.BadValue;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** Chooses the type of one column of a grid, in two passes: first how its values are spelled, then what they are. */
final class ColumnInference {
    private static final int MOST_WORDS = 100;

    private final String name;
    private final Spellings spellings;
    private final JsonInference guess = new JsonInference();
    /** The words in it that may stand for null. They take no part in the guess. */
    private final Set<String> markers = new TreeSet<>();

    private final Set<String> errors = new TreeSet<>();
    private Optional<Diagnostic> doubt = Optional.empty();
    private Optional<String> unit = Optional.empty();
    private boolean uncalculated;
    /** Positive if most of its values are numbers. */
    private long numbersMinusOthers;

    /** Of the cells that were taken, those that read as numbers or dates, the others, and those with a comma. */
    private final Cells values = new Cells();

    private final Cells words = new Cells();
    private final Cells commas = new Cells();

    /** Some of a column's cells: how many, and where. */
    private static final class Cells {
        long count;
        long firstLine;
        long lastLine;
        String first = "";

        void add(String text, long line) {
            if (count++ == 0) {
                first = text;
                firstLine = line;
            }
            lastLine = line;
        }

        @Override
        public String toString() {
            return Text.quote(first) + " on line " + firstLine
                    + (count > 1 ? " and " + Text.count(count - 1, "other") : "");
        }
    }

    ColumnInference(String name, ReadOptions options, Grid grid) {
        this.name = name;
        spellings = new Spellings(options, grid);
    }

    /** The errors of formulas in it, which a source must name as markers. */
    Set<String> errors() {
        return errors;
    }

    void observe(Grid.Cell cell, long line) {
        spellings.observe(Type.FLOAT, cell, line, name);
        spellings.observe(Type.DATE, cell, line, name);
        if (!cell.text().isBlank() && !NullMarkers.usual(cell.text())) {
            numbersMinusOthers +=
                    Amount.of(Spellings.strip(cell.text()), List.of()).isNumber() ? 1 : -1;
        }
    }

    void settle() {
        try {
            spellings.settle("");
        } catch (EdkException e) {
            doubt = Optional.of(e.diagnostics().get(0));
        }
    }

    boolean numeric() {
        return numbersMinusOthers > 0;
    }

    /** NaN if the cell, or most of the column, holds no number. */
    double number(Grid.Cell cell) {
        if (!numeric() || cell.text().isBlank() || cell.origin() == Grid.Origin.MERGED) {
            return Double.NaN;
        }
        try {
            return (Double)
                    (cell.spelt()
                            ? spellings.parse(Type.FLOAT, cell.text())
                            : Spellings.standard(Type.FLOAT, cell.text(), ZoneOffset.UTC));
        } catch (BadValue e) {
            return Double.NaN;
        }
    }

    boolean isEmpty() {
        return guess.isEmpty() && markers.isEmpty() && !uncalculated;
    }

    void take(Grid.Cell cell, long line) {
        String text = cell.text();
        if (!text.isBlank() && !NullMarkers.usual(text)) {
            // Past so many words, no count of values would make the column doubtful.
            (words.count <= MOST_WORDS && cell.valueLike() ? values : words).add(text, line);
            if (text.indexOf(',') >= 0) {
                commas.add(text, line);
            }
        }
        if (text.isBlank() || cell.origin() == Grid.Origin.MERGED) {
            guess.absent();
        } else if (cell.origin() == Grid.Origin.ERROR) {
            errors.add(text);
            guess.absent();
        } else if (cell.origin() == Grid.Origin.UNCALCULATED) {
            uncalculated = true;
        } else if (cell.origin() == Grid.Origin.NATIVE) {
            takeNative(cell);
        } else if (NullMarkers.usual(text)) {
            markers.add(Spellings.strip(text));
        } else {
            if (guess.isEmpty()) {
                // A word before a number, as in Room 12, is more likely a name.
                unit = Amount.undeclaredUnit(Spellings.strip(text))
                        .filter(each -> Spellings.strip(text).endsWith(each));
            }
            unit = unit.filter(
                    each -> Amount.of(Spellings.strip(text), List.of(each)).isNumber());
            guess.text(text, spellings, spellings.mark());
        }
    }

    private void takeNative(Grid.Cell cell) {
        try {
            guess.text(
                    cell.format().map(format -> format.written(cell.text())).orElse(cell.text()),
                    (type, text) -> Spellings.standard(type, text, ZoneOffset.UTC),
                    '.');
        } catch (BadValue tooManyDigits) {
            guess.inexact();
        }
    }

    /** The type by the column's own values. */
    Type guessed() {
        return guess.type(new ArrayList<>()).orElse(Type.STRING);
    }

    /** Whether a source would declare it as anything but text. */
    boolean typed() {
        return guessed().kind() != Kind.STRING && markers.isEmpty() && !spellings.mixesUnits();
    }

    /** {@code shown} is what the file's other columns show about the choice between two spellings that this one has to make. */
    Type type(Optional<Boolean> shown, List<String> notes) {
        Type guessed = guessed();
        Type text = Type.STRING.orNullIf(guessed.nullable());
        if (uncalculated) {
            notes.add(Text.quote(name) + " has formulas that were never calculated, which a deploy refuses. "
                    + Grid.RECALCULATE);
        }
        if (guessed.kind() == Kind.STRING) {
            unit.filter(each -> each.equals("%") || each.length() > 1)
                    .ifPresent(each -> notes.add(Text.quote(name) + " is text only because of " + Text.quote(each)
                            + ". If that is its unit, declare a number, and add .units(" + Literals.of(each)
                            + ") to the source."));
            strayWordsNote().filter(note -> unit.isEmpty()).ifPresent(notes::add);
            return guessed;
        }
        if (spellings.mixesUnits()) {
            notes.add(Text.quote(name) + " is text, because it mixes two currencies.");
            return text;
        }
        // Either reading of 1,234 fits a Float.
        Type type = doubt.isPresent() && guessed.kind().number() ? Type.FLOAT.orNullIf(guessed.nullable()) : guessed;
        if (!markers.isEmpty()) {
            notes.add(Text.quote(name) + " is text only because of " + Text.quoteAll(markers)
                    + ". If that means null, add .nullMarkers("
                    + markers.stream().map(Literals::of).collect(Collectors.joining(", "))
                    + ") to the source, and declare the column a nullable "
                    + type.kind().label() + ".");
            return text;
        }
        if (type.kind().number() && ownSpelling().orElse(false) && 2 * commas.count < values.count) {
            notes.add(Text.quote(name) + " has fractions only because of " + commas
                    + ", whose comma was taken for the decimal mark. If that is a list or a slip, declare a String.");
        }
        if (shown.isEmpty()) {
            doubt.ifPresent(problem -> notes.add(problem.message() + " " + problem.help()));
        } else if (!ownSpelling().orElse(shown.get()).equals(shown.get())) {
            notes.add(
                    Text.quote(name)
                            + " is text, because it is spelt otherwise than the columns before it, and a file has one spelling.");
            return text;
        }
        return type;
    }

    /** The note for a column that is text only because of a few words, such as lines above the data that describe it. */
    private Optional<String> strayWordsNote() {
        boolean above = words.lastLine < values.firstLine;
        String advice = above
                ? "If the lines down to " + words.lastLine + " describe the data, pass --skip-above " + words.lastLine
                        + " --no-header."
                : "If that is a mistake, correct it, or declare the column's type and add .rejectBadRows(...) to the source.";
        boolean few = words.count > 0 && words.count <= MOST_WORDS && values.count > (above ? 1 : words.count);
        return few
                ? Optional.of(Text.quote(name) + " is text only because of " + words + ". " + advice)
                : Optional.empty();
    }

    /** What the column shows about its choice: the decimal comma for numbers, and the month first for dates. */
    Optional<Boolean> ownSpelling() {
        return guessed().kind().number() ? spellings.decimalComma() : spellings.monthFirst();
    }
}
