package dev.edk.format;

import java.io.IOException;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Rows of cells, from a CSV file or a sheet, that can be read more than once. */
interface Grid {
    /** Where a cell's text comes from. A NATIVE cell is a workbook's number, date or boolean, in the standard spelling. */
    enum Origin {
        BARE,
        QUOTED,
        NATIVE,
        ERROR
    }

    /** One cell. {@code display} is how a workbook shows a native cell, where that differs. */
    record Cell(String text, Origin origin, Optional<String> display) {
        static final Cell EMPTY = new Cell("", Origin.BARE);

        Cell(String text, Origin origin) {
            this(text, origin, Optional.empty());
        }
    }

    /** A row, with the number of its first line. */
    record Line(long number, List<Cell> cells) {
        List<String> texts() {
            return cells.stream().map(Cell::text).toList();
        }

        Cell cell(int index) {
            return index < cells.size() ? cells.get(index) : Cell.EMPTY;
        }

        boolean blank() {
            for (Cell cell : cells) {
                if (!cell.text().isBlank()) {
                    return false;
                }
            }
            return true;
        }
    }

    /** Takes rows, and says whether it wants more. */
    interface Visitor {
        boolean visit(Line line) throws IOException;
    }

    void read(Visitor visitor) throws IOException;

    /** Empty for a sheet, whose rows may be as short as they like. */
    Optional<Character> separator();

    /** A row as it was in the file, near enough to find it. */
    default String text(Line line) {
        return line.cells().stream()
                .map(cell ->
                        cell.origin() == Origin.QUOTED ? '"' + cell.text().replace("\"", "\"\"") + '"' : cell.text())
                .collect(Collectors.joining(separator().orElse(',').toString()));
    }
}
