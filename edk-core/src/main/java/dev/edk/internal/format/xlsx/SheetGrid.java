package dev.edk.internal.format.xlsx;

import static dev.edk.internal.format.xlsx.XlsxFile.attribute;
import static dev.edk.internal.format.xlsx.XlsxFile.nextChild;

import dev.edk.diagnostic.Limits;
import dev.edk.internal.format.spelling.CellFormat;
import dev.edk.internal.format.spelling.DateSpelling;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.tree.Origin;
import dev.edk.internal.value.ScalarText;
import java.io.IOException;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet of a workbook, streamed. A formula counts by its saved result, and a merged label in each of its rows. */
public final class SheetGrid implements Grid {

    private static final Pattern ERROR = Pattern.compile("#(N/A|[A-Z/0_]+[!?])");

    /** A time of day with a greater number has a date, though its format hides that. */
    private static final int DAYS_AS_HOURS = 366;

    private final XlsxFile book;
    private final String name;
    private final String part;
    private @Nullable List<CellRange> merged;

    SheetGrid(XlsxFile book, String name, String part) {
        this.book = book;
        this.name = name;
        this.part = part;
    }

    public String name() {
        return name;
    }

    @Override
    public Optional<Character> separator() {
        return Optional.empty();
    }

    @Override
    public LocalDate dayZero() {
        return book.dayZero();
    }

    @Override
    public void read(Visitor visitor) throws IOException {
        Pass pass = new Pass(book.mayMerge(part) ? merged() : List.of());
        book.read(part, element -> {
            if (!element.getLocalName().equals("sheetData")) {
                return true;
            }
            boolean more = true;
            while (more && nextChild(element)) {
                more = visitor.visit(pass.row(element));
            }
            return false;
        });
    }

    /** From the top down. They are listed after the cells, which takes a pass of its own. */
    private List<CellRange> merged() throws IOException {
        if (merged == null) {
            List<CellRange> ranges = new ArrayList<>();
            book.read(part, element -> {
                if (element.getLocalName().equals("sheetData")) {
                    XlsxFile.skip(element);
                } else if (element.getLocalName().equals("mergeCell")) {
                    ranges.add(CellRange.of(attribute(element, "ref")));
                }
                return true;
            });
            ranges.sort(Comparator.comparingLong(CellRange::top));
            merged = ranges;
        }
        return merged;
    }

    /** One reading of the sheet. A row or a cell without a reference follows the one before it. */
    private final class Pass {
        private final Deque<CellRange> ahead;
        /** The merged ranges that reach the row at hand, with their values. */
        private final Map<CellRange, Cell> open = new HashMap<>();
        /** The array formulas that do. Only the first cell of each has the formula. */
        private final Map<CellRange, String> arrays = new HashMap<>();

        private long number;

        Pass(List<CellRange> merged) {
            ahead = new ArrayDeque<>(merged);
        }

        Line row(XMLStreamReader xml) throws XMLStreamException {
            String reference = attribute(xml, "r");
            number = reference.isEmpty() ? number + 1 : Long.parseLong(reference);
            arrays.keySet().removeIf(range -> range.bottom() < number);
            List<Cell> cells = new ArrayList<>();
            for (int column = -1; nextChild(xml); ) {
                if (xml.getLocalName().equals("c")) {
                    String place = attribute(xml, "r");
                    column = place.isEmpty() ? column + 1 : CellRange.column(place);
                    if (column >= Limits.COLUMNS) {
                        throw new XMLStreamException("too many columns");
                    }
                    put(cells, column, cell(xml, column));
                } else {
                    XlsxFile.skip(xml);
                }
            }
            Line line = new Line(number, cells);
            merge(line);
            return line;
        }

        private void merge(Line line) {
            while (!ahead.isEmpty() && ahead.getFirst().top() <= number) {
                CellRange range = ahead.remove();
                open.put(range, range.top() == number ? line.cell(range.left()) : Cell.EMPTY);
            }
            open.keySet().removeIf(range -> range.bottom() < number);
            // Some writers keep values in the covered cells, where nobody sees them.
            for (CellRange range : open.keySet()) {
                int from = range.top() == number ? range.left() + 1 : range.left();
                for (int i = from; i <= range.right() && i < line.cells().size(); i++) {
                    line.cells().set(i, Cell.EMPTY);
                }
            }
            // A row with nothing of its own only makes the one above it taller.
            if (!open.isEmpty() && !line.blank()) {
                open.forEach((range, cell) -> {
                    if (range.top() < number) {
                        boolean counts =
                                cell.format().filter(format -> !format.isDate()).isPresent();
                        Cell repeated = counts ? new Cell(cell.text(), Origin.MERGED, cell.format()) : cell;
                        put(line.cells(), range.left(), repeated);
                    }
                });
            }
        }

        private Cell cell(XMLStreamReader xml, int column) throws XMLStreamException {
            String type = attribute(xml, "t");
            String style = attribute(xml, "s");
            String value = null;
            String formula = null;
            while (nextChild(xml)) {
                switch (xml.getLocalName()) {
                    case "v" -> value = XlsxFile.unescape(xml.getElementText());
                    case "is" -> {
                        value = XlsxFile.richText(xml);
                        type = "inlineStr";
                    }
                    case "f" -> {
                        String spread = attribute(xml, "t").equals("array") ? attribute(xml, "ref") : "";
                        formula = xml.getElementText();
                        if (!spread.isEmpty()) {
                            arrays.put(CellRange.of(spread), formula);
                        }
                    }
                    default -> XlsxFile.skip(xml);
                }
            }
            for (Map.Entry<CellRange, String> array : arrays.entrySet()) {
                formula = array.getKey().holds(number, column) ? array.getValue() : formula;
            }
            if (formula != null && uncalculated(type, value)) {
                return new Cell("=" + formula, Origin.UNCALCULATED);
            }
            if (formula != null && value != null && ERROR.matcher(value).matches()) {
                return new Cell(value, Origin.ERROR);
            }
            return value == null
                    ? Cell.EMPTY
                    : typed(type, value, book.style(style.isEmpty() ? 0 : Integer.parseInt(style)));
        }
    }

    private static void put(List<Cell> cells, int column, Cell cell) {
        while (cells.size() <= column) {
            cells.add(Cell.EMPTY);
        }
        cells.set(column, cell);
    }

    /** A library that cannot calculate stores no result, or stores 0 and asks for a calculation on opening. */
    private boolean uncalculated(String type, @Nullable String value) {
        return value == null
                || (value.isEmpty() && !type.matches("str|inlineStr"))
                || (book.awaitsCalculation() && !type.matches("s|b") && value.matches("|0(\\.0)?"));
    }

    private Cell typed(String type, String value, CellFormat format) throws XMLStreamException {
        if (type.equals("str") || type.equals("inlineStr")) {
            return text(value);
        }
        String plain = value.strip();
        if (plain.isEmpty()) {
            return Cell.EMPTY;
        }
        return switch (type) {
            case "s" -> text(book.sharedString(Integer.parseInt(plain)));
            case "b" -> new Cell(Boolean.toString(plain.equals("1") || plain.equalsIgnoreCase("true")), Origin.NATIVE);
            case "e" -> new Cell(plain, Origin.ERROR);
            case "d" -> isoTime(plain, format);
            default -> number(plain, format);
        };
    }

    /** Text in a cell is whole, as if it were in quotes. */
    private static Cell text(String value) {
        return new Cell(value, value.isBlank() ? Origin.BARE : Origin.QUOTED);
    }

    private Cell number(String value, CellFormat format) {
        if (format.shows() == CellFormat.Shows.NUMBER && CellFormat.isKept(value)) {
            return nativeCell(value, format);
        }
        double number = value.equalsIgnoreCase("inf") || value.equalsIgnoreCase("-inf")
                ? Double.NaN
                : Double.parseDouble(value);
        if (!Double.isFinite(number)) {
            return new Cell(value, Origin.ERROR);
        }
        boolean inCalendar = Math.abs(number) < DateSpelling.SERIALS;
        CellFormat.Shows shows = !inCalendar
                ? CellFormat.Shows.NUMBER
                : format.shows() == CellFormat.Shows.TIME && number > DAYS_AS_HOURS
                        ? CellFormat.Shows.DATE_TIME
                        : format.shows();
        CellFormat shown = format.showing(shows);
        return nativeCell(
                shown.isDate()
                        ? DateSpelling.ofSerial(number, dayZero())
                        : ScalarText.shortest(number).toPlainString(),
                shown);
    }

    /** A date, a time of day, both, or a duration, as ISO 8601 writes them. */
    private Cell isoTime(String value, CellFormat format) {
        if (!value.matches(ScalarText.DATE + ".*")) {
            Duration time = value.matches("-?P.*")
                    ? Duration.parse(value)
                    : Duration.ofNanos(
                            LocalTime.parse(value.replaceAll("^T|Z$", "")).toNanoOfDay());
            double days = (double) time.toMillis() / Duration.ofDays(1).toMillis();
            return number(Double.toString(days), format.showing(CellFormat.Shows.DURATION));
        }
        boolean local = value.matches(ScalarText.DATE + "T[0-9:.]+");
        return nativeCell(
                local ? DateSpelling.standard(LocalDateTime.parse(value)) : value,
                format.isDate() ? format : format.showing(CellFormat.Shows.DATE));
    }

    private static Cell nativeCell(String text, CellFormat format) {
        return new Cell(text, Origin.NATIVE, Optional.of(format));
    }
}
