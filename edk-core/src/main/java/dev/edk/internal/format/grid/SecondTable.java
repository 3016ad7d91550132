package dev.edk.internal.format.grid;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.format.spelling.NullMarkers;
import dev.edk.internal.text.Text;
import java.io.IOException;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Refuses a second table below the first. Its header comes after a blank line, is all words or years, and has a word above a value. */
public final class SecondTable implements Grid.Visitor {
    private final Heading heading;
    private final String file;
    private Grid.@Nullable Line previous;

    /** The last line, if it may be a header. */
    private Grid.@Nullable Line candidate;

    /** Whether nothing but titles have come since a blank line. */
    private boolean apart;

    /** Whether the rows so far have had a number or a date. Among nothing but text, no row stands out. */
    private boolean values;

    private SecondTable(Heading heading, String file) {
        this.heading = heading;
        this.file = file;
    }

    public static void refuse(Heading heading, Grid.Rows rows, String file) throws IOException {
        rows.read(new SecondTable(heading, file));
    }

    @Override
    public boolean visit(Grid.Line line) {
        if (candidate != null && heads(candidate, line)) {
            throw Code.AMBIGUOUS_FILE
                    .because("A second table starts on this line, with the header "
                            + Text.quote(heading.grid().text(candidate)) + ".")
                    .withHelp(
                            "Save each table as a file of its own. To read only the last table, add .skipAbove(...) with the lines above its header, here "
                                    + (candidate.number() - 1)
                                    + ". If the line is a row of the first table, remove the blank line above it.")
                    .at(new Location(file, candidate.number()))
                    .error();
        }
        apart |= previous != null && line.number() > previous.number() + 1 && line.number() > lastLine(previous) + 1;
        boolean words = apart
                && line.cells().stream()
                        .noneMatch(cell -> isValue(cell) && !cell.text().matches("(19|20)[0-9]{2}"));
        candidate = words && values && line.filled() > 1 ? line : null;
        values = values || line.cells().stream().anyMatch(SecondTable::isValue);
        apart = words;
        previous = line;
        return true;
    }

    /** A row of a text file may have line breaks within its quotes. */
    private long lastLine(Grid.Line row) {
        return row.number()
                + (heading.grid().separator().isEmpty()
                        ? 0
                        : heading.grid().text(row).lines().count() - 1);
    }

    private static boolean heads(Grid.Line header, Grid.Line below) {
        return IntStream.range(0, header.extent())
                .anyMatch(i -> !header.cell(i).text().isBlank()
                        && !NullMarkers.usual(header.cell(i).text())
                        && !isValue(header.cell(i))
                        && isValue(below.cell(i)));
    }

    private static boolean isValue(Grid.Cell cell) {
        return !cell.text().isBlank() && cell.valueLike();
    }
}
