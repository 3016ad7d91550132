package dev.edk.internal.format.grid;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.spelling.CellFormat;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.format.spelling.NullMarkers;
import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.BadValue;
import dev.edk.internal.value.JsonValueReader;
import dev.edk.type.Field;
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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Works out from a grid's first rows how its cells are spelt, and converts them. A reader passes every further row to {@link #observe}
 * and finally asks {@link #stillValid}. If that is true, a survey of all rows would have given the same values.
 */
public final class Survey {
    public static final long ALL_ROWS = Long.MAX_VALUE;

    /** A row's values, which are null where they are bad, and its first problem. */
    record Converted(List<@Nullable Object> values, Optional<Diagnostic> problem) {}

    private final Reading reading;
    private final Heading heading;
    private final List<Field> fields;
    private final List<String> names;
    private final Spellings spellings;
    private final RowShapes shapes;
    private final List<JsonValueReader> nested;
    private final NullMarkers markers;
    private final ZoneId zone;
    private final List<Diagnostic> settled;
    private final List<Diagnostic> notes;
    private final boolean allowedSurplus;
    private boolean sawAllRows = true;

    /** Looks at so many rows, and at further ones for as long as a spelling is in doubt. */
    public Survey(Reading reading, Heading heading, long rows) throws IOException {
        this.reading = reading;
        this.heading = heading;
        fields = reading.row().fields();
        names = IntStream.range(0, fields.size()).mapToObj(heading::name).toList();
        spellings = new Spellings(reading.options(), heading.grid());
        shapes = new RowShapes(heading);
        nested = fields.stream().map(field -> new JsonValueReader(field.type())).toList();
        markers = new NullMarkers(reading.options(), spellings::mark);
        zone = reading.options().zoneId();
        rows(line -> {
            sawAllRows = shapes.rows() < rows || spellings.inDoubt();
            if (sawAllRows) {
                observe(line);
            }
            return sawAllRows;
        });
        settled = spellings.settle(reading.shown());
        allowedSurplus = shapes.allowsSurplus();
        notes = new ArrayList<>(settled);
        checkTitles();
    }

    /** Visits the rows of data, which end above those that the source skips. */
    void rows(Grid.Visitor visitor) throws IOException {
        Deque<Grid.Line> skipped = new ArrayDeque<>();
        int count = reading.options().skipBelow().orElse(0);
        heading.rows(line -> {
            reading.engine().checkCancelled();
            skipped.add(line);
            return skipped.size() <= count || visitor.visit(skipped.remove());
        });
    }

    /** Whether the sample reached the end of the grid. */
    boolean sawAllRows() {
        return sawAllRows;
    }

    /** Of the rows that it has seen or was shown. */
    RowShapes shapes() {
        return shapes;
    }

    public boolean hasRows() {
        return shapes.rows() > 0;
    }

    public Spellings spellings() {
        return spellings;
    }

    /** What the author should know about the reading. */
    public List<Diagnostic> notes() {
        return List.copyOf(notes);
    }

    void observe(Grid.Line line) {
        shapes.observe(line);
        if (shapes.problem(line).isEmpty()) {
            for (int i = 0; i < fields.size(); i++) {
                observe(i, heading.cell(line, i), line.number());
            }
        }
    }

    private void observe(int column, Grid.Cell cell, long line) {
        if (!markers.marks(cell.text())) {
            spellings.observe(fields.get(column).type(), cell, line, names.get(column));
        }
    }

    /** Observes and converts one scalar for an engine, on any thread. Throws {@link BadValue}. */
    public synchronized @Nullable Object read(int column, String text) {
        Grid.Cell cell = new Grid.Cell(text, Grid.Origin.BARE);
        observe(column, cell, 0);
        return value(column, cell);
    }

    /** Whether a repeated header among the rows would convert without an error, and so pass for data. */
    public boolean headerReadsAsRow() {
        try {
            for (int i = 0; i < fields.size(); i++) {
                value(i, new Grid.Cell(heading.found().get(heading.positions().get(i)), Grid.Origin.BARE));
            }
            return true;
        } catch (BadValue e) {
            return false;
        }
    }

    /** Whether the rows observed after the sample agree with what the sample showed. */
    public synchronized boolean stillValid() {
        try {
            return spellings.settle(reading.shown()).equals(settled) && shapes.allowsSurplus() == allowedSurplus;
        } catch (EdkException contradicted) {
            return false;
        }
    }

    private void checkTitles() {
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
    }

    /** Whether a title could as well be data: it fills every column with a value of its type. One cell of text cannot show that. */
    private boolean readsAsRow(Grid.Line line) {
        Converted row = convert(line);
        return (heading.width() > 1 || fields.get(0).type().kind() != Kind.STRING)
                && row.problem().isEmpty()
                && !row.values().contains(null)
                && IntStream.range(0, heading.width())
                        .noneMatch(i -> line.cell(i).text().isBlank());
    }

    Location place(long line) {
        return new Location(reading.shown(), line);
    }

    Converted convert(Grid.Line line) {
        Optional<Diagnostic> problem = shapes.problem(line);
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            try {
                values[i] = value(i, heading.cell(line, i));
            } catch (BadValue e) {
                problem = problem.isPresent()
                        ? problem
                        : Optional.of(e.in(heading.name(i)).as(Code.BAD_VALUE));
            }
        }
        return new Converted(Arrays.asList(values), problem);
    }

    private @Nullable Object value(int column, Grid.Cell cell) {
        Type type = fields.get(column).type();
        String text = cell.text();
        boolean isText = type.kind() == Kind.STRING;
        if (isText && !type.nullable() && cell.origin() != Grid.Origin.ERROR) {
            return cell.spelt() ? text : parse(column, cell);
        }
        return (isText ? text : Spellings.strip(text)).isEmpty() || markers.marks(text)
                ? NullMarkers.absent(type, text)
                : markers.filter(type, text, parse(column, cell));
    }

    private @Nullable Object parse(int column, Grid.Cell cell) {
        Type type = fields.get(column).type();
        String text = cell.text();
        reading.truncatedTimes().observe(type, text);
        return switch (cell.origin()) {
            case BARE, QUOTED -> type.kind().nested() ? nested.get(column).parse(text) : spellings.parse(type, text);
            case NATIVE -> parseNative(type, cell);
            case MERGED -> {
                if (type.kind().number() && !type.nullable()) {
                    throw new BadValue(text, "is merged with the cell above, and counts only there")
                            .withHelp("Declare the column " + NullMarkers.nullable(type)
                                    + ". If the number is a label for each of these rows, declare a String.");
                }
                yield type.kind().number() ? null : parseNative(type, cell);
            }
            case ERROR -> throw new BadValue(text, "is a formula's error").withHelp(NullMarkers.advice(type, text));
            case UNCALCULATED ->
                throw new BadValue(text, "is a formula that was never calculated").withHelp(Grid.RECALCULATE);
        };
    }

    private Object parseNative(Type type, Grid.Cell cell) {
        String text = cell.text();
        if (type.kind() == Kind.STRING) {
            return cell.format().map(format -> format.shown(text)).orElse(text);
        }
        boolean number = cell.format()
                .filter(format -> format.shows() == CellFormat.Shows.NUMBER)
                .isPresent();
        if (type.kind() == Kind.BOOLEAN || (number && !type.kind().number())) {
            return spellings.parse(type, text);
        }
        if (!type.kind().number() && cell.format().filter(CellFormat::isClock).isPresent()) {
            throw new BadValue(cell.format().get().shown(text), "is a time without a date")
                    .withHelp("Declare the column a String.");
        }
        return Spellings.standard(type, CellFormat.exact(type, text), zone);
    }
}
