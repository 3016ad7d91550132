package dev.edk.internal.format.grid;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.value.Headers;
import java.io.IOException;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * A file's dialect, and where its declared columns are: decided once, for every reader. The rows to read come after {@code line},
 * which is 0 without a header. In a {@code padded} file each separator is followed by a space, which is no part of the text.
 */
public record Heading(
        Grid grid, long line, List<String> found, List<Integer> positions, List<Grid.Line> titles, boolean padded) {
    /** How far down a header is looked for. */
    public static final int SEARCHED = 100;

    public Heading(Grid grid, long line, List<String> found, List<Integer> positions, List<Grid.Line> titles) {
        this(grid, line, found, positions, titles, false);
    }

    /** A row that might be the header. */
    public record Candidate(Grid grid, Grid.Line line, long matches, int titles) {}

    public static Candidate candidate(Grid grid, Grid.Line line, List<String> wanted, int titles) {
        long matches = Headers.candidates(wanted, line.texts()).stream()
                .filter(each -> !each.isEmpty())
                .count();
        return new Candidate(grid, line, matches, titles);
    }

    private static Optional<Candidate> best(List<Candidate> candidates) {
        return candidates.stream()
                .min(Comparator.comparingLong((Candidate each) -> -each.matches())
                        .thenComparingInt(Candidate::titles)
                        .thenComparingInt(each -> -each.line().cells().size()));
    }

    /** The names in the likeliest header. A file without one has as many of the wanted columns as its first row has cells. */
    public static List<String> names(List<Candidate> candidates, List<String> wanted, ReadOptions options) {
        if (options.header()) {
            return best(candidates).map(best -> best.line().texts()).orElse(wanted);
        }
        int cells = candidates.stream()
                .mapToInt(each -> each.line().cells().size())
                .max()
                .orElse(wanted.size());
        return wanted.subList(0, Math.min(cells, wanted.size()));
    }

    public static Heading best(List<Candidate> candidates, List<String> wanted, String shown) {
        Candidate best = best(candidates)
                .orElseThrow(() -> Code.BAD_FILE
                        .because("The file is empty.")
                        .withHelp("A file without rows still needs its header.")
                        .at(new Location(shown, 0))
                        .error());
        Grid.Line header = best.line();
        List<Grid.Line> titles = candidates.stream()
                .filter(each -> each.line().number() < header.number()
                        && each.grid().separator().equals(best.grid().separator()))
                .map(Candidate::line)
                .toList();
        try {
            List<Integer> positions = Arrays.stream(Headers.locate(wanted, header.texts()))
                    .boxed()
                    .toList();
            return new Heading(best.grid(), header.number(), header.texts(), positions, titles);
        } catch (EdkException e) {
            String help =
                    "Correct the header or name it with @Column. For a file without one add .noHeader(), and for another separator .separator(...).";
            throw e.at(new Location(shown, header.number()))
                    .map(each -> best.matches() > 0 ? each : each.withHelp(help));
        }
    }

    public static Heading positional(Grid grid, long line, List<String> wanted) {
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
    public Heading withPadding() throws IOException {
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
    public Grid.Cell cell(Grid.Line row, int column) {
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
