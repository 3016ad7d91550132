package dev.edk.format;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.type.BadValue;
import dev.edk.type.Field;
import dev.edk.type.JsonValueReader;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a CSV file or a sheet in Java, in two passes: the first learns how the file spells its values, and the second converts them. */
final class GridReading {
    private final Reading reading;
    private final Heading heading;
    private final List<Field> fields;
    private final Spellings spellings;
    private final List<JsonValueReader> nested;
    private final NullMarkers markers;
    private final ZoneId zone;
    private final int width;
    private final boolean seeksTotals;
    private final double[] sums;
    private boolean padded;
    private boolean evenRows = true;
    private int lastSize;
    private long rows;

    GridReading(Reading reading, Heading heading) {
        this.reading = reading;
        this.heading = heading;
        fields = reading.row().fields();
        spellings = new Spellings(reading.options(), heading.grid().separator());
        nested = fields.stream().map(field -> new JsonValueReader(field.type())).toList();
        zone = reading.options().zoneId();
        width = heading.width();
        seeksTotals = Totals.search(reading) == Totals.Search.ON;
        markers = new NullMarkers(reading.options(), spellings::mark);
        sums = new double[fields.size()];
    }

    Loaded load() throws IOException {
        survey();
        List<Diagnostic> notes = new ArrayList<>(spellings.settle(reading.shown()));
        // Any title that fills the width reads as a row of text, so there it takes two.
        boolean allText = fields.stream().allMatch(field -> field.type().kind() == Kind.STRING);
        heading.titles().stream()
                .filter(this::readsAsRow)
                .skip(allText ? 1 : 0)
                .findFirst()
                .ifPresent(line -> {
                    throw Code.AMBIGUOUS_FILE
                            .because("This line stands above the header on line " + heading.line()
                                    + ", but reads as a row: "
                                    + Text.quote(heading.grid().text(line)))
                            .withHelp("If it is data, give the file one header, at its top. If not, add .skipAbove("
                                    + (heading.line() - 1) + ") to the source.")
                            .at(place(line.number()))
                            .error();
                });
        if (!heading.titles().isEmpty()) {
            notes.add(Code.LOGGED
                    .because("Skipped " + Text.count(heading.titles().size(), "line") + " of text above the header.")
                    .at(place(heading.line())));
        }
        try (Intake intake = new Intake(reading)) {
            AtomicLong left = new AtomicLong(rows);
            if (rows > 0) {
                heading.rows(line -> {
                    convert(line, left.get(), intake);
                    return left.decrementAndGet() > 0;
                });
            }
            return intake.finish(notes);
        }
    }

    /** Whether a title could as well be data: it fills every column with a value of its type. One cell of text cannot show that. */
    private boolean readsAsRow(Grid.Line line) {
        try {
            return (width > 1 || fields.get(0).type().kind() != Kind.STRING)
                    && shape(line).isEmpty()
                    && IntStream.range(0, width)
                            .noneMatch(i -> line.cell(i).text().isBlank())
                    && IntStream.range(0, fields.size())
                            .allMatch(
                                    i -> value(i, line.cell(heading.positions().get(i))) != null);
        } catch (BadValue e) {
            return false;
        }
    }

    private Location place(long line) {
        return new Location(reading.shown(), line);
    }

    private void survey() throws IOException {
        Deque<Grid.Line> skipped = new ArrayDeque<>();
        // Without a padded header, only a number or a date shows that the spaces are not part of the text.
        padded = IntStream.range(0, fields.size())
                .anyMatch(i ->
                        heading.positions().get(i) > 0 && fields.get(i).type().kind() != Kind.STRING);
        heading.rows(line -> {
            reading.engine().checkCancelled();
            skipped.add(line);
            if (skipped.size() > reading.options().skipBelow().orElse(0)) {
                observe(skipped.remove());
            }
            return true;
        });
        padded |= Heading.padded(heading.found());
    }

    private void observe(Grid.Line line) {
        evenRows &= rows++ == 0 || line.cells().size() == lastSize;
        lastSize = line.cells().size();
        padded = padded
                && line.cells().stream()
                        .skip(1)
                        .allMatch(cell -> cell.origin() == Grid.Origin.QUOTED
                                || cell.text().startsWith(" "));
        if (shape(line).isPresent()) {
            return;
        }
        for (int i = 0; i < fields.size(); i++) {
            Grid.Cell cell = line.cell(heading.positions().get(i));
            if (cell.origin() != Grid.Origin.NATIVE && !markers.marks(cell.text())) {
                spellings.observe(fields.get(i).type(), cell.text(), line.number(), header(i));
            }
        }
    }

    private String header(int column) {
        return heading.found().get(heading.positions().get(column)).strip();
    }

    /** What is wrong with a row as a whole. */
    private Optional<Diagnostic> shape(Grid.Line line) {
        int size = line.cells().size();
        boolean csv = heading.grid().separator().isPresent();
        // Empty surplus cells are a writer's habit only if every row has them. Otherwise a value holds the separator.
        boolean surplus = size > heading.found().size() && (!evenRows || heading.overrunBy(line));
        // Under a header that ends in a separator, a value in that last place has slipped there.
        boolean slipped = size > width
                && size <= heading.found().size()
                && width == heading.found().size() - 1
                && !line.cell(width).text().isBlank();
        if (csv && (size < width || surplus || slipped)) {
            return Optional.of(Code.BAD_VALUE
                    .because("The row has " + Text.count(size, "value") + " for " + Text.count(width, "column") + ": "
                            + Text.quote(heading.grid().text(line)))
                    .withHelp(
                            size < width
                                    ? "Complete the row. Notes at the end of a file are skipped by .skipBelow(n)."
                                    : "Put quotes around a value that holds the separator."));
        }
        if (heading.line() > 0
                && width > 1
                && line.cell(0)
                        .text()
                        .replace("\uFEFF", "")
                        .equals(heading.found().get(0))
                && line.texts()
                        .subList(1, size)
                        .equals(heading.found().subList(1, heading.found().size()))) {
            return Optional.of(Code.BAD_VALUE
                    .because("The header appears again, as if files were pasted together.")
                    .withHelp("Remove this row, or read the separate files with `files`."));
        }
        return Optional.empty();
    }

    private void convert(Grid.Line line, long left, Intake intake) throws IOException {
        boolean suspect = seeksTotals && Totals.suspect(line);
        if (seeksTotals
                && ((suspect && Totals.subtotal(line))
                        || ((left <= Totals.TAIL || left == rows) && rows > 1 && Totals.labelled(line)))) {
            throw total(line, left);
        }
        Optional<Diagnostic> problem = shape(line);
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length && problem.isEmpty(); i++) {
            try {
                values[i] = value(i, line.cell(heading.positions().get(i)));
            } catch (BadValue e) {
                problem = Optional.of(e.in(header(i)).as(Code.BAD_VALUE));
            }
        }
        if (problem.isPresent()) {
            intake.reject(line.number(), problem.get(), heading.grid().text(line));
            return;
        }
        boolean candidate =
                seeksTotals && (suspect || (left == 1 && rows > 2 && Totals.unnamed(line, heading, reading.row())));
        if (candidate && holdsSums(values, rows - left)) {
            throw total(line, left);
        }
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof Number number) {
                sums[i] += number.doubleValue();
            }
        }
        intake.keep(Arrays.asList(values));
    }

    /** Below one row every number must agree, since a year or a flag repeats anyway. */
    private boolean holdsSums(@Nullable Object[] values, long above) {
        List<Boolean> agreements = new ArrayList<>();
        for (int i = 0; i < values.length; i++) {
            if (values[i] instanceof Number number && sums[i] != 0) {
                agreements.add(Math.abs(number.doubleValue() - sums[i]) <= 1e-6 * Math.abs(sums[i]));
            }
        }
        return agreements.contains(true) && (above > 1 || !agreements.contains(false));
    }

    private EdkException total(Grid.Line line, long left) {
        return Totals.found(
                place(line.number()),
                heading.grid().text(line),
                left <= Totals.TAIL
                                && !Totals.subtotal(line)
                                && (left == 1 || Totals.labelled(line) || !Totals.groupLabel(line))
                        ? "Add .skipBelow("
                                + (left + reading.options().skipBelow().orElse(0)) + ") to the source to leave it out."
                        : "Remove it and any others like it from the file.");
    }

    private @Nullable Object value(int column, Grid.Cell cell) {
        Type type = fields.get(column).type();
        String text = cell.text();
        if (padded && cell.origin() == Grid.Origin.BARE) {
            text = heading.found().get(heading.positions().get(column)).endsWith(" ")
                    ? text.strip()
                    : heading.positions().get(column) > 0 ? text.stripLeading() : text;
        }
        boolean isText = type.kind() == Kind.STRING;
        if (isText && !type.nullable() && cell.origin() != Grid.Origin.ERROR) {
            return cell.origin() == Grid.Origin.NATIVE ? SheetGrid.shown(cell) : text;
        }
        return (isText ? text : Spellings.strip(text)).isEmpty() || markers.marks(text)
                ? NullMarkers.absent(type, text)
                : markers.filter(type, text, parse(column, cell, text));
    }

    private @Nullable Object parse(int column, Grid.Cell cell, String text) {
        Type type = fields.get(column).type();
        return switch (cell.origin()) {
            case ERROR -> throw new BadValue(text, "is a formula's error or has no saved result");
            case NATIVE ->
                type.kind() == Kind.STRING
                        ? SheetGrid.shown(cell)
                        : type.kind() == Kind.BOOLEAN
                                ? spellings.parse(type, text)
                                : Spellings.standard(type, SheetGrid.exact(type, text), zone);
            case BARE, QUOTED -> type.kind().nested() ? nested.get(column).parse(text) : spellings.parse(type, text);
        };
    }
}
