package dev.edk.codegen.inference;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.format.grid.Heading;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.format.spelling.NullMarkers;
import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Finds the header of a grid whose columns nobody has declared, among its first {@code rows} that are not blank. */
public record HeaderSearch(Grid grid, List<Grid.Line> rows, int index) {
    private static final int SAMPLED_ROWS = 100;
    private static final Pattern YEAR = Pattern.compile("(19|20)[0-9]{2}");

    /** The header is the first row that reaches as far as most rows do, and names at least half of their columns. Empty if there are no rows. */
    public static Optional<HeaderSearch> of(Grid grid, long skipAbove) throws IOException {
        List<Grid.Line> rows = new ArrayList<>();
        grid.read(line -> line.blank() || line.number() <= skipAbove || (rows.add(line) && rows.size() < SAMPLED_ROWS));
        List<Grid.Line> wide = rows.stream().filter(line -> line.extent() > 1).toList();
        // Titles and notes have one cell. A single column whose values hold a separator has more such rows than others.
        List<Grid.Line> table = 2 * wide.size() >= rows.size()
                        || (grid.separator().isEmpty() && wide.size() > 1)
                        || sameLengthBelow(rows, wide)
                ? wide
                : rows;
        int width = table.stream().mapToInt(Grid.Line::extent).max().orElse(0);
        List<Integer> filledColumns = IntStream.range(0, width)
                .filter(i -> 2 * filledIn(table, i) >= table.size())
                .boxed()
                .toList();
        int reach = filledColumns.isEmpty() ? 1 : filledColumns.get(filledColumns.size() - 1) + 1;
        int header = IntStream.range(0, rows.size())
                .filter(i -> table.contains(rows.get(i))
                        && (rows.get(i).extent() >= reach || lacksLastName(rows, i, reach))
                        && 2 * rows.get(i).filled() >= filledColumns.size()
                        && (rows.get(i).filled() > 1 || filledColumns.size() == 1 || reach == 2))
                .findFirst()
                .orElse(0);
        return rows.isEmpty() ? Optional.empty() : Optional.of(new HeaderSearch(grid, rows, header));
    }

    /** How many of the rows have something in a column. */
    private static long filledIn(List<Grid.Line> lines, int column) {
        return lines.stream()
                .filter(line -> !line.cell(column).text().isBlank())
                .count();
    }

    /** Whether a row of words ends in one empty cell, above a row with values. */
    private static boolean lacksLastName(List<Grid.Line> rows, int index, int reach) {
        Grid.Line row = rows.get(index);
        return row.extent() == reach - 1
                && row.cells().size() == reach
                && !row.hasValue()
                && index + 1 < rows.size()
                && rows.get(index + 1).hasValue();
    }

    /** Whether the first row of several values is as long as all rows below it, of which there is one at least. */
    private static boolean sameLengthBelow(List<Grid.Line> rows, List<Grid.Line> wide) {
        List<Grid.Line> rest = wide.isEmpty() ? wide : rows.subList(rows.indexOf(wide.get(0)), rows.size());
        return rest.size() > 1
                && rest.stream().map(line -> line.cells().size()).distinct().count() == 1;
    }

    /** With the first row as the one that counts, as the author has said. */
    public HeaderSearch fromTop() {
        return new HeaderSearch(grid, rows, 0);
    }

    public Grid.Line header() {
        return rows.get(index);
    }

    public boolean splitsEveryRow() {
        return rows.stream().allMatch(row -> row.cells().size() > 1);
    }

    private List<Grid.Line> titles() {
        return rows.subList(0, index);
    }

    private List<Grid.Line> body() {
        return rows.subList(index + 1, rows.size());
    }

    /** Every column. Beyond the last name, one counts only if most rows fill it: a single value there has slipped. */
    public Heading heading() throws IOException {
        List<String> names = header().texts();
        List<Integer> positions = IntStream.range(0, names.size())
                .filter(i -> i < header().extent() || 2 * filledIn(body(), i) > body().size())
                .boxed()
                .toList();
        return new Heading(grid, header().number(), names, positions, titles()).withPadding();
    }

    /** Every row is data, and the columns are numbered. */
    public Heading headless() throws IOException {
        int width = grid.separator().isPresent()
                ? header().cells().size()
                : rows.stream().mapToInt(Grid.Line::extent).max().orElseThrow();
        List<String> names =
                IntStream.rangeClosed(1, width).mapToObj(i -> "column" + i).toList();
        return Heading.positional(grid, header().number() - 1, names).withPadding();
    }

    /** Refuses a header that may be data or only a part of the header. Gives what else the author should check. */
    public List<String> check(String file) {
        long line = header().number();
        Optional<Grid.Line> above =
                titles().stream().filter(title -> title.number() == line - 1).findFirst();
        String asData = skipping(line - 1) + "--no-header";
        String asHeader = skipping(line - 1) + "--header";
        boolean data = looksLikeData();
        boolean typed = body().stream().anyMatch(Grid.Line::hasValue);
        if (above.isPresent()
                && above.get().extent() == header().extent() - 1
                && (data || (!typed && above.get().filled() > 1))) {
            throw unclear(
                    file,
                    above.get(),
                    "has " + Text.count(above.get().extent(), "name") + " for rows of " + header().extent()
                            + " values, so it is unclear which column each belongs to",
                    "Pass " + asData + ", and name the columns in the record. If line " + line + " is the header, pass "
                            + asHeader + ".");
        }
        if (data) {
            throw unclear(
                    file,
                    header(),
                    "looks like data, so the file seems to have no header",
                    "Pass " + asData + ". If it is the header, pass " + asHeader + ".");
        }
        if (hasSecondHeaderRow()) {
            long next = body().get(0).number();
            throw unclear(
                    file,
                    body().get(0),
                    "has text above columns of values, so the header seems to have two rows",
                    "Pass " + skipping(next)
                            + "--no-header, and name the columns in the record. To take the names from this line, pass "
                            + skipping(next - 1) + "--header. If it is data, pass " + asHeader + ".");
        }
        List<String> notes = new ArrayList<>();
        if (above.filter(title -> title.filled() > 1).isPresent()) {
            notes.add("Line " + line
                    + " was taken for the header, and the line above for a title. If the header has two rows, pass "
                    + skipping(line) + "--no-header.");
        }
        if (!typed && !body().isEmpty()) {
            notes.add("All values are text, and line " + line + " was taken for the header. If it is data, pass "
                    + asData + ".");
        }
        return notes;
    }

    private static String skipping(long lines) {
        return lines == 0 ? "" : "--skip-above " + lines + " ";
    }

    private EdkException unclear(String file, Grid.Line line, String problem, String help) {
        return Code.AMBIGUOUS_FILE
                .because("This line " + problem + ": " + Text.quote(grid.text(line)))
                .withHelp(help)
                .at(new Location(file, line.number()))
                .error();
    }

    /** Names are not values and do not recur in their column. But a run of years may head columns, and so may dates above numbers. */
    private boolean looksLikeData() {
        List<String> names = header().texts().stream().map(String::strip).toList();
        List<String> years = names.stream().filter(YEAR.asMatchPredicate()).toList();
        boolean run = years.size() > 1
                && IntStream.range(1, years.size()).allMatch(i -> years.get(i).compareTo(years.get(i - 1)) > 0);
        long signs = IntStream.range(0, names.size())
                .filter(i -> (run && years.contains(names.get(i)))
                        ? onlyYears(below(i))
                        : isData(header().cell(i), below(i)))
                .count();
        return signs > 0 && signs >= wordsAboveValues(index);
    }

    private List<String> below(int column) {
        return body().stream()
                .filter(row -> !row.texts().equals(header().texts()))
                .map(row -> row.cell(column).text().strip())
                .toList();
    }

    private static boolean onlyYears(List<String> texts) {
        return !texts.isEmpty() && texts.stream().allMatch(YEAR.asMatchPredicate());
    }

    private static boolean isData(Grid.Cell cell, List<String> below) {
        String text = cell.text().strip();
        if (Spellings.dateLike(text)) {
            return below.isEmpty() || below.stream().anyMatch(Spellings::dateLike);
        }
        return !text.isEmpty() && (cell.valueLike() || below.contains(text));
    }

    /** Whether the next row has no values, and has a word where the rest have nothing but values. */
    private boolean hasSecondHeaderRow() {
        return !body().isEmpty() && !body().get(0).hasValue() && wordsAboveValues(index + 1) > 0;
    }

    /** How many of a row's cells hold words, above nothing but values. */
    private long wordsAboveValues(int row) {
        Grid.Line line = rows.get(row);
        return IntStream.range(0, line.extent())
                .filter(i -> present(line.cell(i)) && !line.cell(i).valueLike())
                .filter(i -> onlyValues(rows.subList(row + 1, rows.size()), i))
                .count();
    }

    private static boolean onlyValues(List<Grid.Line> lines, int column) {
        List<Grid.Cell> cells = lines.stream()
                .map(line -> line.cell(column))
                .filter(HeaderSearch::present)
                .toList();
        return !cells.isEmpty() && cells.stream().allMatch(Grid.Cell::valueLike);
    }

    private static boolean present(Grid.Cell cell) {
        return !cell.text().isBlank() && !NullMarkers.usual(cell.text());
    }
}
