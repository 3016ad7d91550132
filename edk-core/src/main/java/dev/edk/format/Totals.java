package dev.edk.format;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.type.Type;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Spots a row of totals, which would double every sum. */
final class Totals {
    /** How many rows at the end are looked at: notes may follow a total. */
    static final int TAIL = 5;

    private static final String WORDS =
            "totals?|sum|summe|gesamt(summe|ergebnis)?|insgesamt|total g[eé]n[eé]ral|totale|totaal|totalt|summa|suma|итого|合计|合計|总计";
    private static final Pattern LABEL =
            Pattern.compile("(?iu)[\\s*]*(grand |overall )?(" + WORDS + ")( \\(.*\\))?[\\s:*]*");
    private static final Pattern SUBTOTAL = Pattern.compile("(?i)\\s*(sub-? ?total|zwischensumme)\\b.*");
    private static final Pattern MENTION = Pattern.compile("(?iu)" + WORDS);

    private Totals() {}

    static boolean labelled(Grid.Line line) {
        return line.cells().stream()
                .anyMatch(cell ->
                        cell.text().length() < 60 && LABEL.matcher(cell.text()).matches());
    }

    static boolean subtotal(Grid.Line line) {
        for (Grid.Cell cell : line.cells()) {
            if (cell.text().length() >= 8
                    && cell.text().length() < 60
                    && SUBTOTAL.matcher(cell.text()).matches()) {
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
