package dev.edk.internal.format.grid;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Limits;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.internal.format.TextFile;
import dev.edk.internal.format.csv.CsvGrid;
import dev.edk.internal.format.spelling.Literals;
import dev.edk.internal.format.xlsx.SheetGrid;
import dev.edk.internal.format.xlsx.XlsxFile;
import dev.edk.internal.graph.ReadOptions;
import dev.edk.internal.value.Headers;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A file's dialect, and where its declared columns are: decided once, for every reader. The rows to read come after {@code line},
 * which is 0 without a header. In a {@code padded} file each separator is followed by a space, which is no part of the text.
 */
public record Heading(
        Grid grid, long line, List<String> found, List<Integer> positions, List<Grid.Line> titles, boolean padded) {
    /** How far down a header is looked for. */
    private static final int SEARCHED = 100;

    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final Pattern HINT = Pattern.compile("\"?sep=(.)\"?[,;\t| ]*", Pattern.CASE_INSENSITIVE);

    Heading(Grid grid, long line, List<String> found, List<Integer> positions, List<Grid.Line> titles) {
        this(grid, line, found, positions, titles, false);
    }

    /** A row that might be the header. */
    private record Candidate(Grid grid, Grid.Line line, long matches, int titles) {}

    /** Finds the header and the separator together: the first line that, split somehow, holds every declared column. */
    public static Heading ofCsv(TextFile file, List<String> wanted, ReadOptions options) throws IOException {
        List<Character> separators = options.separator().map(List::of).orElse(separators(file));
        List<Candidate> candidates = new ArrayList<>();
        long skipped = options.skipAbove().orElse(0);
        try (BufferedReader text = file.lines()) {
            int titles = 0;
            for (long number = 1;
                    titles < SEARCHED && candidates.stream().noneMatch(each -> each.matches() == wanted.size());
                    number++) {
                String line = text.readLine();
                if (line == null) {
                    break;
                }
                if (line.indexOf('\0') >= 0 && titles == 0) {
                    throw file.notText(number);
                }
                if (number == 1 && hint(line).isPresent()) {
                    separators = List.of(options.separator().orElse(hint(line).get()));
                    continue;
                }
                if (number <= skipped || line.isBlank()) {
                    continue;
                }
                for (char separator : separators) {
                    CsvGrid grid = new CsvGrid(file, separator, number - 1);
                    if (line.chars().filter(c -> c == separator).count()
                            >= Limits.COLUMNS) { // Reading it names the limit, unless those separators are within
                        // quotes.
                        grid.read(first -> false);
                    }
                    // A header may have line breaks within its quotes.
                    Optional<Grid.Line> row =
                            line.chars().filter(c -> c == '"').count() % 2 == 0 ? grid.parseLine(line) : first(grid);
                    if (row.isPresent() && !row.get().blank()) {
                        candidates.add(candidate(grid, row.get(), wanted, titles));
                    }
                }
                titles += candidates.isEmpty() ? 0 : 1;
                if (!options.header() && !candidates.isEmpty()) {
                    return headless(candidates, wanted, file.line(number)).withPadding();
                }
            }
            // A file whose every line is malformed is not empty, and reading it says what is wrong.
            if (candidates.isEmpty()) {
                new CsvGrid(file, separators.get(0), skipped).read(line -> true);
            }
        }
        return best(candidates, wanted, file.shown()).withPadding();
    }

    /** Those that a file may have: the one that its extension names, if its first lines hold that at all. */
    public static List<Character> separators(TextFile file) throws IOException {
        String name = file.name().toLowerCase(Locale.ROOT);
        if (name.endsWith(".tsv") || name.endsWith(".psv")) {
            char named = name.endsWith(".tsv") ? '\t' : '|';
            try (BufferedReader text = file.lines()) {
                for (int i = 0; i < SEARCHED; i++) {
                    if (Objects.toString(text.readLine(), "").indexOf(named) >= 0) {
                        return List.of(named);
                    }
                }
            }
        }
        return SEPARATORS;
    }

    /** The separator that a first line such as "sep=;" names. */
    public static Optional<Character> hint(String line) {
        return Optional.of(HINT.matcher(line))
                .filter(Matcher::matches)
                .map(found -> found.group(1).charAt(0));
    }

    private static Optional<Grid.Line> first(Grid grid) throws IOException {
        List<Grid.Line> lines = new ArrayList<>();
        try {
            grid.read(line -> !lines.add(line));
        } catch (EdkException e) {
            return Optional.empty();
        }
        return lines.stream().findFirst();
    }

    /** Finds the one sheet that holds every declared column. */
    public static Heading ofWorkbook(XlsxFile book, List<String> wanted, ReadOptions options, String shown)
            throws IOException {
        Map<String, Heading> fitting = new LinkedHashMap<>();
        List<EdkException> misfits = new ArrayList<>();
        for (SheetGrid sheet : book.sheets(options.sheet())) {
            try {
                fitting.put(sheet.name(), ofSheet(sheet, wanted, options, shown));
            } catch (EdkException e) {
                misfits.add(e);
            }
        }
        if (fitting.size() > 1) {
            throw Code.AMBIGUOUS_FILE
                    .because("Several sheets have the declared columns: " + Text.quoteAll(fitting.keySet()) + ".")
                    .withHelp("Name one, as in .sheet("
                            + Literals.of(fitting.keySet().iterator().next()) + ").")
                    .at(new Location(shown, 0))
                    .error();
        }
        return fitting.values().stream()
                .findFirst()
                .orElseThrow(() -> misfits.stream()
                        .filter(each -> each.code() == Code.MISSING_COLUMN)
                        .findFirst()
                        .orElse(misfits.get(0)));
    }

    private static Heading ofSheet(Grid grid, List<String> wanted, ReadOptions options, String shown)
            throws IOException {
        List<Candidate> candidates = new ArrayList<>();
        grid.read(line -> {
            if (line.number() <= options.skipAbove().orElse(0) || line.blank()) {
                return true;
            }
            candidates.add(candidate(grid, line, wanted, candidates.size()));
            return options.header()
                    && candidates.size() < SEARCHED
                    && candidates.get(candidates.size() - 1).matches() < wanted.size();
        });
        if (!options.header() && !candidates.isEmpty()) {
            return positional(grid, options.skipAbove().orElse(0), wanted);
        }
        return best(candidates, wanted, shown);
    }

    private static Candidate candidate(Grid grid, Grid.Line line, List<String> wanted, int titles) {
        return new Candidate(
                grid,
                line,
                Headers.candidates(wanted, line.texts()).stream()
                        .filter(each -> !each.isEmpty())
                        .count(),
                titles);
    }

    private static Heading best(List<Candidate> candidates, List<String> wanted, String shown) {
        Candidate best = candidates.stream()
                .min(Comparator.comparingLong((Candidate each) -> -each.matches())
                        .thenComparingInt(Candidate::titles)
                        .thenComparingInt(each -> -each.line().cells().size()))
                .orElseThrow(() -> Code.BAD_FILE
                        .because("The file is empty.")
                        .withHelp("A file without rows still needs its header.")
                        .at(new Location(shown, 0))
                        .error());
        try {
            return new Heading(
                    best.grid(),
                    best.line().number(),
                    best.line().texts(),
                    Arrays.stream(Headers.locate(wanted, best.line().texts()))
                            .boxed()
                            .toList(),
                    candidates.stream()
                            .filter(each -> each.line().number() < best.line().number()
                                    && each.grid()
                                            .separator()
                                            .equals(best.grid().separator()))
                            .map(Candidate::line)
                            .toList());
        } catch (EdkException e) {
            throw e.at(new Location(shown, best.line().number()))
                    .map(
                            each -> best.matches() > 0
                                    ? each
                                    : each.withHelp(
                                            "Correct the header or name it with @Column. For a file without one add .noHeader(), and for another separator .separator(...)."));
        }
    }

    private static Heading headless(List<Candidate> candidates, List<String> wanted, Location place) {
        List<Candidate> fitting = candidates.stream()
                .filter(each -> each.line().cells().size() == wanted.size())
                .toList();
        if (fitting.size() > 1 && wanted.size() > 1) {
            throw Code.AMBIGUOUS_FILE
                    .because("Several separators split the first row into the declared columns.")
                    .withHelp("Add "
                            + fitting.stream()
                                    .map(each -> ".separator("
                                            + Literals.of(
                                                    each.grid().separator().orElseThrow()) + ")")
                                    .collect(Collectors.joining(" or "))
                            + " to the source.")
                    .at(place)
                    .error();
        }
        return positional((fitting.isEmpty() ? candidates : fitting).get(0).grid(), 0, wanted);
    }

    private static Heading positional(Grid grid, long line, List<String> wanted) {
        return new Heading(
                grid, line, wanted, IntStream.range(0, wanted.size()).boxed().toList(), List.of());
    }

    /** The cells up to the last one that has a name or is declared. */
    int width() {
        return IntStream.range(0, found.size())
                        .filter(i -> !found.get(i).isBlank() || positions.contains(i))
                        .max()
                        .orElse(0)
                + 1;
    }

    /** A padded header shows that a file is padded. Otherwise every row must be, and a number or a date must show that the space is not text. */
    Heading withPadding() throws IOException {
        var rows = new Grid.Visitor() {
            boolean all = true;
            boolean shown;
            int seen;

            @Override
            public boolean visit(Grid.Line row) {
                int size = row.cells().size();
                for (int i = 1; i < size && size >= found.size(); i++) {
                    Grid.Cell cell = row.cell(i);
                    // An editor may have taken the space from the end of the line.
                    if (cell.origin() == Grid.Origin.BARE
                            && (i < size - 1 || !cell.text().isEmpty())) {
                        all &= cell.text().startsWith(" ");
                        shown = shown || cell.valueLike();
                    }
                }
                return all && (shown || ++seen < SEARCHED);
            }
        };
        boolean header = found.size() > 1 && found.stream().skip(1).allMatch(cell -> cell.startsWith(" "));
        if (!header) {
            rows(rows);
        }
        return new Heading(grid, line, found, positions, titles, header || (rows.all && rows.shown));
    }

    /** A row's cell in a declared column, without the padding. */
    Grid.Cell cell(Grid.Line row, int column) {
        int position = positions.get(column);
        Grid.Cell cell = row.cell(position);
        return !padded || cell.origin() != Grid.Origin.BARE
                ? cell
                : new Grid.Cell(
                        found.get(position).endsWith(" ")
                                ? cell.text().strip()
                                : position > 0 ? cell.text().stripLeading() : cell.text(),
                        cell.origin());
    }

    /** A declared column's name in the file. */
    public String name(int column) {
        return Headers.name(found, positions.get(column));
    }

    /** Visits the rows below the header that are not blank. */
    public void rows(Grid.Visitor visitor) throws IOException {
        // In a file of one column, a pair of quotes is the only way to write an empty value.
        grid.read(row -> row.number() <= line
                || (row.blank() && !(found.size() == 1 && row.cell(0).origin() == Grid.Origin.QUOTED))
                || visitor.visit(row));
    }
}
