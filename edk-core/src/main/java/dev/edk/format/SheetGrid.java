package dev.edk.format;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Limits;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.graph.ReadOptions;
import dev.edk.type.BadValue;
import dev.edk.type.Kind;
import dev.edk.type.ScalarText;
import dev.edk.type.Type;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.dhatim.fastexcel.reader.CellType;
import org.dhatim.fastexcel.reader.ExcelReaderException;
import org.dhatim.fastexcel.reader.ReadableWorkbook;
import org.dhatim.fastexcel.reader.ReadingOptions;
import org.dhatim.fastexcel.reader.Sheet;
import org.dhatim.fastexcel.reader.SheetVisibility;
import org.jspecify.annotations.Nullable;

/** The rows of one sheet of a workbook, streamed. A formula counts by its saved result. */
final class SheetGrid implements Grid {
    /** Excel keeps and shows 15 digits, and writes the noise of binary fractions after them. */
    private static final MathContext SHOWN = new MathContext(15, RoundingMode.HALF_EVEN);

    private static final Pattern ESCAPE = Pattern.compile("_x([0-9A-Fa-f]{4})_");
    private static final Pattern ERROR = Pattern.compile("#(N/A|[A-Z/0_]+[!?])");
    private final Sheet sheet;
    private final LocalDate dayZero;
    private @Nullable Boolean calculated;

    private SheetGrid(Sheet sheet, LocalDate dayZero) {
        this.sheet = sheet;
        this.dayZero = dayZero;
    }

    Sheet sheet() {
        return sheet;
    }

    /** The built-in formats of dates, which a workbook does not spell out. */
    private static boolean isDateFormat(int id) {
        return (id >= 14 && id <= 17) || id == 22 || (id >= 27 && id <= 31) || id == 36 || (id >= 50 && id <= 58);
    }

    static Loaded load(Reading reading) throws IOException {
        Location place = new Location(reading.shown(), 0);
        try (ReadableWorkbook book = open(reading.file(), place)) {
            List<Heading> fitting = new ArrayList<>();
            List<EdkException> misfits = new ArrayList<>();
            for (SheetGrid grid : sheets(book, reading.options(), place)) {
                try {
                    fitting.add(Heading.ofSheet(grid, reading.headers(), reading.options(), reading.shown()));
                } catch (EdkException e) {
                    misfits.add(e);
                }
            }
            if (fitting.size() > 1) {
                throw Code.AMBIGUOUS_FILE
                        .because("Several sheets have the declared columns: "
                                + Text.quoteAll(fitting.stream()
                                        .map(each -> ((SheetGrid) each.grid())
                                                .sheet()
                                                .getName())
                                        .toList())
                                + ".")
                        .withHelp("Name one with .sheet(...).")
                        .at(place)
                        .error();
            }
            if (fitting.isEmpty()) {
                throw misfits.stream()
                        .filter(each -> each.code() == Code.MISSING_COLUMN)
                        .findFirst()
                        .orElse(misfits.get(0));
            }
            return new GridReading(reading, fitting.get(0)).load();
        }
    }

    /** The sheet that the options name, or else all visible ones: at least one. */
    static List<SheetGrid> sheets(ReadableWorkbook book, ReadOptions options, Location place) {
        LocalDate dayZero = book.isDate1904() ? LocalDate.of(1904, 1, 1) : LocalDate.of(1899, 12, 30);
        List<SheetGrid> grids = book.getSheets()
                .filter(sheet -> options.sheet()
                        .map(sheet.getName()::equalsIgnoreCase)
                        .orElse(sheet.getVisibility() == SheetVisibility.VISIBLE))
                .map(sheet -> new SheetGrid(sheet, dayZero))
                .toList();
        if (grids.isEmpty()) {
            List<String> names = book.getSheets().map(Sheet::getName).toList();
            String wanted = options.sheet().orElse("");
            throw Code.BAD_FILE
                    .because("The workbook has no sheet " + Text.quote(wanted) + ". Its sheets are "
                            + Text.quoteAll(names) + ".")
                    .withHelp("Name one with .sheet(...).")
                    .suggesting(wanted, names)
                    .at(place)
                    .error();
        }
        return grids;
    }

    static ReadableWorkbook open(Path file, Location place) {
        refuseOversized(file, place);
        try {
            return new ReadableWorkbook(file.toFile(), new ReadingOptions(true, true));
        } catch (IOException | RuntimeException e) {
            throw damaged(place);
        }
    }

    private static EdkException damaged(Location place) {
        return Code.BAD_FILE
                .because(
                        "This is not a whole .xlsx workbook. It may be empty, damaged, protected by a password, or of the old .xls or the Strict Open XML kind.")
                .withHelp("Save it again as .xlsx, without a password.")
                .at(place)
                .error();
    }

    /** Unpacks everything once, because the sizes that a zip file states may lie. All but the sheets are held in memory. */
    private static void refuseOversized(Path file, Location place) {
        try (ZipFile zip = new ZipFile(file.toFile())) {
            long all = 0;
            long held = 0;
            byte[] buffer = new byte[1 << 16];
            for (ZipEntry entry : Collections.list(zip.entries())) {
                boolean streamed = entry.getName().contains("worksheets/")
                        || !entry.getName().endsWith(".xml");
                var checksum = new CRC32();
                try (InputStream in = zip.getInputStream(entry)) {
                    long sinceTag = 0;
                    for (int count = in.read(buffer); count >= 0; count = in.read(buffer)) {
                        checksum.update(buffer, 0, count);
                        all += count;
                        held += streamed ? 0 : count;
                        for (int i = 0; i < count; i++) {
                            sinceTag = buffer[i] == '<' ? 0 : sinceTag + 1;
                        }
                        if (all > Limits.WORKBOOK_BYTES
                                || held > Limits.WORKBOOK_TEXT_BYTES
                                || sinceTag > Limits.ROW_LENGTH) {
                            throw Code.BAD_FILE
                                    .because("Unpacked, the workbook passes the limit of "
                                            + (Limits.WORKBOOK_BYTES >> 20) + " MiB, of "
                                            + (Limits.WORKBOOK_TEXT_BYTES >> 20)
                                            + " MiB of shared text, or of one cell's length.")
                                    .withHelp("Save the sheet as CSV.")
                                    .at(place)
                                    .error();
                        }
                    }
                }
                if (checksum.getValue() != entry.getCrc()) {
                    throw damaged(place);
                }
            }
        } catch (IOException | IllegalArgumentException e) {
            throw damaged(place);
        }
    }

    @Override
    public Optional<Character> separator() {
        return Optional.empty();
    }

    @Override
    public void read(Visitor visitor) throws IOException {
        try (var rows = sheet.openStream()) {
            for (var each = rows.iterator(); each.hasNext(); ) {
                var row = each.next();
                if (row.getCellCount() > Limits.COLUMNS) {
                    throw new ExcelReaderException("too many columns");
                }
                if (!visitor.visit(new Line(
                        row.getRowNum(),
                        row.stream()
                                .map(cell -> cell == null ? Cell.EMPTY : cell(cell))
                                .toList()))) {
                    return;
                }
            }
        } catch (EdkException e) {
            throw e;
        } catch (RuntimeException e) {
            throw damaged(Location.UNKNOWN);
        }
    }

    /** Whether any formula has a saved result. A library that cannot calculate leaves them all empty. */
    private boolean calculated() {
        if (calculated == null) {
            try (var rows = sheet.openStream()) {
                calculated = rows.flatMap(row -> row.stream())
                        .anyMatch(cell -> cell != null && cell.getFormula() != null && cell.getValue() != null);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        return calculated;
    }

    private Cell cell(org.dhatim.fastexcel.reader.Cell cell) {
        Object value = cell.getValue();
        if (cell.getFormula() != null && "".equals(cell.getRawValue()) && calculated()) {
            return Cell.EMPTY;
        }
        if (cell.getType() == CellType.ERROR
                || (cell.getFormula() != null
                        && (value == null || ERROR.matcher(value.toString()).matches()))) {
            return new Cell(
                    value == null && cell.getFormula() != null ? "=" + cell.getFormula() : cell.getRawValue(),
                    Origin.ERROR);
        }
        if (value instanceof Boolean flag) {
            return new Cell(flag.toString(), Origin.NATIVE);
        }
        if (!(value instanceof BigDecimal number)) {
            // Text in a cell is whole, as if it were in quotes.
            return value == null
                    ? Cell.EMPTY
                    : new Cell(
                            ESCAPE.matcher(value.toString())
                                    .replaceAll(code -> Matcher.quoteReplacement(
                                            Character.toString(Integer.parseInt(code.group(1), 16)))),
                            value.toString().isBlank() ? Origin.BARE : Origin.QUOTED);
        }
        String format =
                Objects.toString(cell.getDataFormatString(), "").replaceAll("\"[^\"]*\"|\\[[^]]*]|[\\\\_*].", "");
        if (Math.abs(number.doubleValue()) < 3e6
                && (format.matches("(?i).*(y|d|mmm).*")
                        || (cell.getDataFormatId() != null && isDateFormat(cell.getDataFormatId())))) {
            return new Cell(time(number.doubleValue()), Origin.NATIVE);
        }
        if (!Double.isFinite(number.doubleValue())) {
            return new Cell(number.toString(), Origin.ERROR);
        }
        String text = ScalarText.shortest(number.doubleValue()).toPlainString();
        String shown = new BigDecimal(text).round(SHOWN).stripTrailingZeros().toPlainString();
        // A postcode kept as a number shows its leading zeros through its format.
        return new Cell(
                text,
                Origin.NATIVE,
                Optional.of(
                        format.matches("0+") && shown.matches("[0-9]+")
                                ? "0".repeat(Math.max(0, format.length() - shown.length())) + shown
                                : shown));
    }

    /** Excel counts days, to the millisecond, and believes in 29 February 1900. */
    private String time(double serial) {
        LocalDateTime time = dayZero.atStartOfDay()
                .plus(Math.round(serial * 86_400_000), ChronoUnit.MILLIS)
                .plusDays(dayZero.getYear() == 1899 && serial < 60 ? 1 : 0);
        return time.toLocalTime().equals(LocalTime.MIDNIGHT)
                ? time.toLocalDate().toString()
                : time.toString();
    }

    /** A native cell as text. */
    static String shown(Cell cell) {
        return cell.display()
                .map(display -> {
                    refuseLong(new BigDecimal(cell.text()));
                    return display;
                })
                .orElse(cell.text());
    }

    private static void refuseLong(BigDecimal number) {
        if (number.precision() - number.scale() > SHOWN.getPrecision()) {
            throw new BadValue(
                    number.toPlainString(),
                    "has more digits than a spreadsheet's number keeps, so its cell must be text");
        }
    }

    /** A native number for an exact type: the 15 digits that Excel keeps. A whole number with more may have lost some. */
    static String exact(Type type, String text) {
        if ((type.kind() != Kind.INTEGER && type.kind() != Kind.DECIMAL) || !text.matches(ScalarText.NUMBER)) {
            return text;
        }
        BigDecimal number = new BigDecimal(text);
        refuseLong(number);
        return number.round(SHOWN).stripTrailingZeros().toPlainString();
    }
}
