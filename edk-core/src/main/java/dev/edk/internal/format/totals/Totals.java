package dev.edk.internal.format.totals;

import dev.edk.internal.format.spelling.Amount;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.value.ScalarText;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * Spots the rows of totals in one file, which would double every sum. A total has a label and stands at an end, or it has a label
 * and a sum of the rows above it, or it is the last row and holds nothing but sums. Any other sum at an end is only doubtful.
 */
public final class Totals {
    /** A total may be any of so many last rows, since notes may follow it. */
    static final int TAIL = 5;

    /** By what share a total may miss the sum. */
    static final double TOLERANCE = 1e-6;

    /** Every label holds one of these, in some case. */
    static final List<String> STEMS = List.of("tota", "sum", "samt", "rgeb", "то", "計", "计");

    private static final int LONGEST_LABEL = 60;
    private static final String WORDS =
            "totals?|summe|gesamt(summe|ergebnis)?|insgesamt|total g[eé]n[eé]ral|totale|totaal|totalt|summa|suma|итого|合计|合計|总计";
    private static final String SUBTOTALS = "(sub|sous)-? ?tota(ls?|le|al)|zwischensumme|teilergebnis|小計|小计";

    /** Beside other words, "sum" is too often part of a name. */
    private static final Pattern WHOLE = whole("((grand|overall)[ _-]?)?(" + WORDS + "|sum)");

    private static final Pattern SUBTOTAL = whole(SUBTOTALS);
    /** As in "North Total", which is how spreadsheets label a section. */
    private static final Pattern LAST_WORD =
            Pattern.compile("(?iu).+ (" + WORDS + "|" + SUBTOTALS + "|ergebnis|итог|集計):?\\s*");

    private static final Pattern FIRST_WORD = Pattern.compile("(?iu)\\s*(" + WORDS + "|" + SUBTOTALS + "):? .+");

    /** How clearly a row's text calls it a total, from the weakest sign to the strongest. */
    private enum Label {
        NONE,
        FIRST_WORD,
        LAST_WORD,
        TOTAL,
        SUBTOTAL;

        boolean atLeast(Label other) {
            return compareTo(other) >= 0;
        }
    }

    /** A row that may be a total, the number of rows below it, and why it may. */
    public record PossibleTotal(Grid.Line line, long below, String reason) {}

    private record EdgeRow(Grid.Line line, long below, List<Double> numbers) {}

    private final boolean skipping;
    private final ColumnSums all;
    private final List<EdgeRow> edgeRows = new ArrayList<>();
    private ColumnSums section;
    private Optional<PossibleTotal> doubt = Optional.empty();
    private long seen;

    /** If totals are {@code skipping}, the author has said that the file has them, and a label counts wherever it stands. */
    public Totals(int columns, boolean skipping) {
        this.skipping = skipping;
        all = new ColumnSums(columns);
        section = new ColumnSums(columns);
    }

    private static Pattern whole(String words) {
        return Pattern.compile("(?iu)[\\s\\p{Punct}]*(" + words + ")( \\(.*\\))?[\\s\\p{Punct}]*");
    }

    /** Whether a file is checked for totals. Only numbers can be doubled, and skipBelow(0) says that every row is data. */
    public static boolean checkedFor(ReadOptions options, Type row) {
        boolean hasNumbers =
                row.fields().stream().anyMatch(field -> field.type().kind().number());
        return options.totals()
                .map(ReadOptions.TotalRows.SKIP::equals)
                .orElse(options.skipBelow().orElse(1) > 0 && hasNumbers);
    }

    /** Whether a cell's text is, starts with or ends with a word for a total. */
    static boolean isLabel(String text) {
        return label(text) != Label.NONE;
    }

    /** Whether a label fills a cell of the row. */
    public static boolean labelled(Grid.Line line) {
        return label(line).atLeast(Label.TOTAL);
    }

    private static Label label(Grid.Line line) {
        Label strongest = Label.NONE;
        for (Grid.Cell cell : line.cells()) {
            Label label = label(cell.text());
            strongest = label.atLeast(strongest) ? label : strongest;
        }
        return strongest;
    }

    private static Label label(String text) {
        if (text.length() > LONGEST_LABEL || ScalarText.isPlainNumber(text) || !hasStem(text)) {
            return Label.NONE;
        }
        if (SUBTOTAL.matcher(text).matches()) {
            return Label.SUBTOTAL;
        }
        if (WHOLE.matcher(text).matches()) {
            return Label.TOTAL;
        }
        return LAST_WORD.matcher(text).matches()
                ? Label.LAST_WORD
                : FIRST_WORD.matcher(text).matches() ? Label.FIRST_WORD : Label.NONE;
    }

    private static boolean hasStem(String text) {
        String lower = text.toLowerCase(Locale.ROOT);
        for (String stem : STEMS) {
            if (lower.contains(stem)) {
                return true;
            }
        }
        return false;
    }

    /**
     * Takes each row in turn, with the values of its columns of numbers: NaN where it has none. The rows {@code below} it need counting only
     * up to {@link #TAIL}, and it is the {@code last} if those are all notes or totals.
     */
    public boolean isTotal(Grid.Line line, double[] numbers, long below, boolean last) {
        seen++;
        boolean nearEnd = seen == 1 || below < TAIL;
        Label label = label(line);
        boolean total;
        if (label == Label.NONE) {
            total = last
                    && words(line).isEmpty()
                    && line.filled() < line.cells().size()
                    && all.matchesEverySum(numbers);
        } else {
            // Below a single row a sum is a mere repeat, which takes a clear label.
            int fewest = label.atLeast(Label.LAST_WORD) ? 1 : 2;
            total = (label.atLeast(Label.TOTAL) && (skipping || (nearEnd && seen + below > 1)))
                    || (last && seen > 1 && onlyLabelled(line, label, numbers))
                    || all.matchesSum(numbers, fewest)
                    || section.matchesSum(numbers, fewest);
        }
        if (total || label == Label.SUBTOTAL) {
            section = new ColumnSums(numbers.length);
        }
        if (total) {
            return true;
        }
        if (label == Label.SUBTOTAL) {
            doubt(line, below, "is labelled as a subtotal");
        } else if (last && all.matchesSum(numbers, 2) && !all.continuesSeries(numbers)) {
            doubt(line, below, "holds the sum of the rows above it");
        } else if (nearEnd && below > 0) {
            edgeRows.add(new EdgeRow(line, below, Arrays.stream(numbers).boxed().toList()));
        }
        all.add(numbers);
        if (label != Label.SUBTOTAL) {
            section.add(numbers);
        }
        return false;
    }

    private static List<String> words(Grid.Line line) {
        return line.texts().stream()
                .filter(text -> !text.isBlank()
                        && !Amount.of(Spellings.strip(text), List.of()).isNumber())
                .toList();
    }

    /** Whether the row has a number, and no text but its label. A remark may well start with "Total", so that must also start the row. */
    private static boolean onlyLabelled(Grid.Line line, Label label, double[] numbers) {
        List<String> words = words(line);
        return words.size() == 1
                && Arrays.stream(numbers).anyMatch(Double::isFinite)
                && (label != Label.FIRST_WORD
                        || line.texts().stream()
                                .filter(text -> !text.isBlank())
                                .limit(1)
                                .toList()
                                .equals(words));
    }

    private void doubt(Grid.Line line, long below, String reason) {
        doubt = doubt.or(() -> Optional.of(new PossibleTotal(line, below, reason)));
    }

    /** After the last row: the first one that was taken as data, but may be a total. */
    public Optional<PossibleTotal> doubt() {
        return doubt.or(() -> edgeRows.stream()
                .filter(end -> all.isSumOfOthers(end.numbers()))
                .findFirst()
                .map(end -> new PossibleTotal(end.line(), end.below(), "holds the sum of all other rows")));
    }
}
