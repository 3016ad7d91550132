package dev.edk.internal.format.spelling;

import java.io.IOException;
import java.time.LocalDate;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Rows of cells, from a CSV file or a sheet, that can be read more than once. */
public interface Grid {
    String RECALCULATE =
            "Open the workbook in a spreadsheet program, recalculate all of it and save it, or have its writer store values.";

    /** Where a cell's text comes from. */
    enum Origin {
        BARE,
        QUOTED,
        /** A workbook's number, date or boolean, in the standard spelling. */
        NATIVE,
        /** A number in the cell above, which is merged with this one. It may be a label, but counts only once. */
        MERGED,
        ERROR,
        /** A formula without a result. */
        UNCALCULATED
    }

    /** One cell. Only a workbook's numbers and dates have a format. */
    record Cell(String text, Origin origin, Optional<CellFormat> format) {
        public static final Cell EMPTY = new Cell("", Origin.BARE);

        public Cell(String text, Origin origin) {
            this(text, origin, Optional.empty());
        }

        /** Whether the cell holds text, which may be spelt in any way. */
        public boolean spelt() {
            return origin == Origin.BARE || origin == Origin.QUOTED;
        }

        /** Whether it reads as a number, a date or a boolean, which names and notes do not. */
        public boolean valueLike() {
            return !spelt() || Spellings.valueLike(text);
        }
    }

    /** A row, with the number of its first line. */
    record Line(long number, List<Cell> cells) {
        public List<String> texts() {
            return cells.stream().map(Cell::text).toList();
        }

        public Cell cell(int index) {
            return index < cells.size() ? cells.get(index) : Cell.EMPTY;
        }

        public long filled() {
            return cells.stream().filter(cell -> !cell.text().isBlank()).count();
        }

        /** The number of cells up to the last that is filled. */
        public int extent() {
            int extent = cells.size();
            while (extent > 0 && cells.get(extent - 1).text().isBlank()) {
                extent--;
            }
            return extent;
        }

        /** Whether any cell is {@linkplain Cell#valueLike like a value}. */
        public boolean hasValue() {
            return cells.stream().anyMatch(Cell::valueLike);
        }

        public boolean blank() {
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

    /** Hands some of a grid's rows to a visitor. */
    interface Rows {
        void read(Visitor visitor) throws IOException;
    }

    void read(Visitor visitor) throws IOException;

    /** Empty for a sheet, whose rows may be as short as they like. */
    Optional<Character> separator();

    /** The day from which serial dates count. */
    default LocalDate dayZero() {
        return DateSpelling.DAY_ZERO;
    }

    /** A row as it was in the file, near enough to find it. */
    default String text(Line line) {
        return line.cells().stream()
                .map(cell ->
                        cell.origin() == Origin.QUOTED ? '"' + cell.text().replace("\"", "\"\"") + '"' : cell.text())
                .collect(Collectors.joining(separator().orElse(',').toString()));
    }
}
