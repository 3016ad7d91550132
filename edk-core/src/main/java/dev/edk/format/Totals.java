package dev.edk.format;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.type.Type;
import java.util.List;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Spots a row of totals, which would double every sum. */
final class Totals {
    /** How many rows at the end are looked at: notes may follow a total. */
    static final int TAIL = 5;

    private static final String WORDS =
            "totals?|summe|gesamt(summe|ergebnis)?|insgesamt|total g[eé]n[eé]ral|totale|totaal|totalt|summa|suma|итого|合计|合計|总计";
    /** Beside other words, "sum" is too often part of a name. */
    private static final String ALONE = WORDS + "|sum";

    private static final Pattern LABEL =
            Pattern.compile("(?iu)[\\s*]*(grand |overall )?(" + ALONE + ")( \\(.*\\))?[\\s:*]*");
    private static final Pattern SUBTOTAL =
            Pattern.compile("(?iU)\\s*((sub|sous)-? ?tota(ls?|le|al)|zwischensumme|teilergebnis|小計|小计)\\b.*");
    /** The label of one section's total, as in "North Total". */
    private static final Pattern GROUP_LABEL =
            Pattern.compile(LABEL.pattern() + "|.+ (" + WORDS + "|ergebnis|итог|集計):?\\s*|\\s*(" + WORDS + "):? .+");

    /** Every label holds one of these, in some case. */
    static final List<String> STEMS = List.of("tota", "sum", "samt", "rgeb", "то", "計", "计");

    private static final Pattern MENTION = Pattern.compile("(?iu)" + ALONE);

    /** Whether a file's rows are checked for totals. */
    enum Search {
        ON,
        OFF
    }

    private Totals() {}

    /** Only numbers can be doubled, and skipBelow(0) says that every row is data. */
    static Search search(Reading reading) {
        return reading.options().skipBelow().orElse(1) > 0
                        && reading.row().fields().stream()
                                .anyMatch(field -> field.type().kind().number())
                ? Search.ON
                : Search.OFF;
    }

    static boolean labelled(Grid.Line line) {
        return line.cells().stream()
                .anyMatch(cell ->
                        cell.text().length() < 60 && LABEL.matcher(cell.text()).matches());
    }

    /** Whether a cell says so outright. */
    static boolean subtotal(Grid.Line line) {
        return has(line, SUBTOTAL.asMatchPredicate());
    }

    /** Whether a cell says so, or may just as well be a name. */
    static boolean groupLabel(Grid.Line line) {
        return has(line, GROUP_LABEL.asMatchPredicate());
    }

    /** Whether a cell with this text makes its row worth a closer look. */
    static boolean suspect(String text) {
        return SUBTOTAL.matcher(text).matches() || GROUP_LABEL.matcher(text).matches();
    }

    /** Whether a row has such a cell. Most rows need no other look. */
    static boolean suspect(Grid.Line line) {
        return has(line, Totals::suspect);
    }

    private static boolean has(Grid.Line line, Predicate<String> label) {
        return line.cells().stream().map(Grid.Cell::text).anyMatch(text -> hasStem(text) && label.test(text));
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

    /** Whether a last row could be a total without a known label: each of its cells is a number or empty, or mentions a total. */
    static boolean unnamed(Grid.Line line, Heading heading, Type row) {
        List<String> others = IntStream.range(0, heading.width())
                .filter(i -> !heading.positions().contains(i)
                        || !row.fields()
                                .get(heading.positions().indexOf(i))
                                .type()
                                .kind()
                                .number())
                .mapToObj(i -> line.cell(i).text())
                .toList();
        return others.stream().anyMatch(text -> MENTION.matcher(text).find())
                || (others.stream().anyMatch(String::isBlank)
                        && others.stream()
                                .allMatch(
                                        text -> text.isBlank() || NumberSpelling.standard(text.strip(), '.') != null));
    }

    static EdkException found(Location place, String text, String option) {
        return Code.AMBIGUOUS_FILE
                .because("This row looks like a total, which would be counted as data: " + Text.quote(text))
                .withHelp(option + " If it is data, add .skipBelow(0).")
                .at(place)
                .error();
    }
}
