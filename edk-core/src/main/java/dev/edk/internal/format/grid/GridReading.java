package dev.edk.internal.format.grid;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.internal.format.Intake;
import dev.edk.internal.format.Loaded;
import dev.edk.internal.format.Reading;
import dev.edk.internal.format.spelling.NullMarkers;
import dev.edk.internal.format.spelling.Spellings;
import dev.edk.internal.format.totals.Totals;
import dev.edk.internal.format.xlsx.CellFormat;
import dev.edk.internal.format.xlsx.SheetGrid;
import dev.edk.internal.graph.ReadOptions;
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

/** Reads a CSV file or a sheet in Java, in two passes: the first learns how the file spells its values, and the second converts them. */
public final class GridReading {
    private static final String IF_DATA = " If it is data, add .keepTotals().";

    /** A row's values, which are null where they are bad, and its first problem. */
    private record Converted(List<@Nullable Object> values, Optional<Diagnostic> problem) {}

    private final Reading reading;
    private final Heading heading;
    private final List<Field> fields;
    private final Spellings spellings;
    private final RowShapes shapes;
    private final List<JsonValueReader> nested;
    private final NullMarkers markers;
    private final ZoneId zone;
    private final boolean seeksTotals;
    private final boolean skipsTotals;
    private final List<Diagnostic> notes = new ArrayList<>();
    private long left;
    private int footer;
    private long skippedTotals;
    private long firstTotal;

    public GridReading(Reading reading, Heading heading) {
        this.reading = reading;
        this.heading = heading;
        ReadOptions options = reading.options();
        fields = reading.row().fields();
        spellings = new Spellings(options, heading.grid());
        shapes = new RowShapes(heading);
        nested = fields.stream().map(field -> new JsonValueReader(field.type())).toList();
        markers = new NullMarkers(options, spellings::mark);
        zone = options.zoneId();
        seeksTotals = Totals.search(options, reading.row()) == Totals.Search.ON;
        skipsTotals = options.totals().equals(Optional.of(ReadOptions.TotalRows.SKIP));
    }

    public Loaded load() throws IOException {
        survey();
        notes.addAll(spellings.settle(reading.shown()));
        checkTitles();
        footer = shapes.footer(line -> convert(line).problem().isEmpty());
        left = shapes.rows();
        Totals totals = new Totals(left, fields.size(), skipsTotals);
        try (Intake intake = new Intake(reading)) {
            if (left > 0) {
                heading.rows(line -> {
                    take(line, totals, intake);
                    return --left > 0;
                });
            }
            if (skippedTotals > 0) {
                notes.add(Code.LOGGED
                        .because("Skipped " + Text.count(skippedTotals, "row") + " of totals, the first on this line.")
                        .at(place(firstTotal)));
            }
            totals.doubt().map(this::warning).ifPresent(notes::add);
            return intake.finish(notes);
        }
    }

    private void survey() throws IOException {
        Deque<Grid.Line> skipped = new ArrayDeque<>();
        heading.rows(line -> {
            reading.engine().checkCancelled();
            skipped.add(line);
            if (skipped.size() > reading.options().skipBelow().orElse(0)) {
                observe(skipped.remove());
            }
            return true;
        });
    }

    private void observe(Grid.Line line) {
        shapes.observe(line);
        if (shapes.problem(line).isPresent()) {
            return;
        }
        for (int i = 0; i < fields.size(); i++) {
            Grid.Cell cell = heading.cell(line, i);
            if (!markers.marks(cell.text())) {
                spellings.observe(fields.get(i).type(), cell, line.number(), heading.name(i));
            }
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

    private Location place(long line) {
        return new Location(reading.shown(), line);
    }

    private void take(Grid.Line line, Totals totals, Intake intake) throws IOException {
        Converted row = convert(line);
        boolean total = seeksTotals && totals.isTotal(line, numbers(row));
        // What is rejected anyway is not counted.
        boolean rejected =
                row.problem().isPresent() && reading.options().rejectedShare().isPresent() && !Totals.labelled(line);
        if (total && (skipsTotals || !rejected)) {
            if (!skipsTotals) {
                throw Code.AMBIGUOUS_FILE
                        .because("This row looks like a total, which would be counted as data: "
                                + Text.quote(heading.grid().text(line)))
                        .withHelp(leaveOutTotal() + IF_DATA)
                        .at(place(line.number()))
                        .error();
            }
            firstTotal = skippedTotals++ == 0 ? line.number() : firstTotal;
        } else if (row.problem().isPresent()) {
            intake.reject(
                    line.number(),
                    advised(row.problem().get(), line),
                    heading.grid().text(line));
        } else {
            intake.keep(line.number(), row.values());
        }
    }

    /** A bad row at either end may be no row at all. */
    private Diagnostic advised(Diagnostic problem, Grid.Line line) {
        if (left <= footer) {
            return problem.withHelp("If the rows end above this line, add " + skipBelow(left)
                    + " to the source. If not: " + problem.help());
        }
        boolean heads = left == shapes.rows() && line.cells().stream().noneMatch(Grid.Cell::valueLike);
        return heads
                ? problem.withHelp(problem.help()
                        + " If this line belongs to the header, declare every column in the file's order, and add .skipAbove("
                        + line.number() + ").noHeader().")
                : problem;
    }

    private static double[] numbers(Converted row) {
        double[] numbers = new double[row.values().size()];
        Arrays.setAll(numbers, i -> row.values().get(i) instanceof Number number ? number.doubleValue() : Double.NaN);
        return numbers;
    }

    /** Skipping by position is advised only where no row of data follows, and no other file could lose one. */
    private String leaveOutTotal() {
        return "Add "
                + (left - 1 <= footer && reading.member().isEmpty() ? skipBelow(left) : ".skipTotals()")
                + " to the source to leave it out.";
    }

    private String skipBelow(long rows) {
        return ".skipBelow(" + (rows + reading.options().skipBelow().orElse(0)) + ")";
    }

    private Diagnostic warning(Totals.Doubt doubt) {
        return Code.AMBIGUOUS_FILE
                .because("This row " + doubt.reason() + ", so it may be a total, but was read as data: "
                        + Text.quote(heading.grid().text(doubt.line())))
                .withHelp("If it is a total, "
                        + (Totals.labelled(doubt.line())
                                ? "add .skipTotals() to the source."
                                : doubt.below() == 0 && reading.member().isEmpty()
                                        ? "add " + skipBelow(1) + " to the source."
                                        : "filter it out in a pipeline.")
                        + IF_DATA)
                .at(place(doubt.line().number()));
    }

    private Converted convert(Grid.Line line) {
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
        return switch (cell.origin()) {
            case BARE, QUOTED -> type.kind().nested() ? nested.get(column).parse(text) : spellings.parse(type, text);
            case NATIVE -> natively(type, cell);
            case MERGED -> {
                if (type.kind().number() && !type.nullable()) {
                    throw new BadValue(text, "is merged with the cell above, and counts only there")
                            .withHelp("Declare the column " + NullMarkers.nullable(type)
                                    + ". If the number is a label for each of these rows, declare a String.");
                }
                yield type.kind().number() ? null : natively(type, cell);
            }
            case ERROR -> throw new BadValue(text, "is a formula's error").withHelp(NullMarkers.advice(type, text));
            case UNCALCULATED ->
                throw new BadValue(text, "is a formula that was never calculated").withHelp(SheetGrid.RECALCULATE);
        };
    }

    private Object natively(Type type, Grid.Cell cell) {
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
