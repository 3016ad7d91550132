package dev.edk.internal.format.grid;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.format.totals.Totals;
import dev.edk.internal.text.Text;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.function.Predicate;

/** Which rows of a grid fit its header, whatever their values. First {@link #observe} sees every row. */
public final class RowShapes {
    static final int LONGEST_FOOTER = 30;

    private final Heading heading;
    private final int width;
    private final boolean csv;
    private final Deque<Grid.Line> tail = new ArrayDeque<>();
    private boolean sameLength = true;
    private long rows;

    public RowShapes(Heading heading) {
        this.heading = heading;
        width = heading.width();
        csv = heading.grid().separator().isPresent();
    }

    public void observe(Grid.Line line) {
        sameLength &=
                rows++ == 0 || line.cells().size() == tail.getLast().cells().size();
        tail.add(line);
        if (tail.size() > LONGEST_FOOTER) {
            tail.remove();
        }
    }

    public long rows() {
        return rows;
    }

    /** Whether all rows so far have the same surplus of cells. */
    boolean allowsSurplus() {
        return csv
                && sameLength
                && !tail.isEmpty()
                && tail.getLast().cells().size() > heading.found().size();
    }

    /** What is wrong with a row as a whole. */
    public Optional<Diagnostic> problem(Grid.Line line) {
        int size = line.cells().size();
        int named = heading.found().size();
        // Empty surplus cells are a writer's habit only if every row has them. Otherwise a value holds the separator.
        boolean surplus = size > named && (!sameLength || line.extent() > named);
        // Under a header that ends in a separator, a value in that last place has slipped there.
        boolean slipped = size == named && width == named - 1 && line.extent() == named;
        if (csv && (size < width || surplus || slipped)) {
            return Optional.of(Code.BAD_VALUE
                    .because("The row has " + Text.count(size, "value") + " for " + Text.count(width, "column") + ": "
                            + Text.quote(heading.grid().text(line)))
                    .withHelp(size < width ? "Complete the row." : surplusHelp()));
        }
        if (heading.line() > 0
                && width > 1
                && size > 0
                && line.cell(0)
                        .text()
                        .replace("\uFEFF", "")
                        .equals(heading.found().get(0))
                && line.texts().subList(1, size).equals(heading.found().subList(1, named))) {
            return Optional.of(Code.BAD_VALUE
                    .because("The header appears again, as if files were pasted together.")
                    .withHelp("Remove this row, or read the separate files with `files`."));
        }
        return Optional.empty();
    }

    private String surplusHelp() {
        return "Put quotes around a value that holds the separator."
                + (sameLength && heading.line() > 0
                        ? " If it is the header that lacks a name, declare every column in the file's order, and add .skipAbove("
                                + heading.line() + ").noHeader() to the source."
                        : "");
    }

    /** How many rows at the end are notes: they have no number or date, are short of cells, and do not read as a row. */
    public int notes(Predicate<Grid.Line> readsAsRow) {
        return trailing(line -> isNote(line) && !readsAsRow.test(line));
    }

    /** How many rows at the end are notes or labelled totals. */
    int footer(Predicate<Grid.Line> readsAsRow) {
        return trailing(line -> Totals.labelled(line) || (isNote(line) && !readsAsRow.test(line)));
    }

    private boolean isNote(Grid.Line line) {
        return width > 1
                && (line.filled() == 1 || (csv && line.cells().size() < width))
                && !line.cell(0).text().isBlank()
                && !line.hasValue();
    }

    private int trailing(Predicate<Grid.Line> kind) {
        int count = 0;
        for (var lines = tail.descendingIterator(); lines.hasNext() && kind.test(lines.next()); ) {
            count++;
        }
        return count;
    }
}
