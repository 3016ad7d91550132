package dev.edk.codegen.inference;

import dev.edk.internal.format.grid.Heading;
import dev.edk.internal.format.grid.RowShapes;
import dev.edk.internal.format.grid.SecondTable;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.format.text.Literals;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.format.totals.Totals;
import dev.edk.internal.text.Text;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Chooses the types of a CSV file's or a sheet's columns from the rows that a deploy would take as data, and the options that leave out the rest. */
public final class GridInference {
    private final Heading heading;
    private final List<ColumnInference> columns;
    private final RowShapes shapes;
    private final List<String> notes;
    private final List<String> options;
    private long left;
    private long totalRows;
    private long lastTotal;
    private long badRows;

    /** The notes and the options are those that the choice of the header has led to. */
    public GridInference(Heading heading, ReadOptions given, List<String> notes, List<String> options) {
        this.heading = heading;
        this.notes = new ArrayList<>(notes);
        this.options = new ArrayList<>(options);
        shapes = new RowShapes(heading);
        columns = IntStream.range(0, heading.positions().size())
                .mapToObj(i -> new ColumnInference(heading.name(i), given, heading.grid()))
                .toList();
    }

    /** {@code file} names the grid in messages. */
    public SchemaInference infer(String file) throws IOException {
        SecondTable.refuse(heading, heading::rows, file);
        heading.rows(line -> {
            shapes.observe(line);
            if (shapes.problem(line).isEmpty()) {
                IntStream.range(0, columns.size())
                        .forEach(i -> columns.get(i).observe(heading.cell(line, i), line.number()));
            }
            return true;
        });
        columns.forEach(ColumnInference::settle);
        boolean numbers = columns.stream().anyMatch(ColumnInference::numeric);
        int below = shapes.notes(line -> shapes.problem(line).isEmpty() && !isNote(line));
        left = shapes.rows() - below;
        long rows = left;
        Totals totals = new Totals(columns.size(), false);
        heading.rows(line -> left-- > 0 && take(line, numbers ? Optional.of(totals) : Optional.empty()));
        totals.doubt()
                .ifPresent(doubt -> notes.add("Line " + doubt.line().number() + " " + doubt.reason()
                        + ", so it may be a total, but was taken as data."));
        if (below > 0) {
            notes.add("Notes at the end were left out: " + Text.count(below, "row") + ".");
        }
        boolean atEnd = totalRows == 1 && lastTotal == 0;
        if (below > 0 || atEnd) {
            options.add(".skipBelow(" + (below + (atEnd ? 1 : 0)) + ")");
        }
        if (totalRows > 0 && !atEnd) {
            options.add(".skipTotals()");
        }
        if (badRows > 0) {
            BigDecimal share = BigDecimal.valueOf(badRows)
                    .divide(BigDecimal.valueOf(rows - totalRows), new MathContext(1, RoundingMode.UP));
            options.add(".rejectBadRows(" + share.toPlainString() + ")");
        }
        return SchemaInference.withOptions(SchemaInference.struct(fields()), notes, options);
    }

    /** Whether a row of the right shape has words where its column has numbers or dates, or is a sentence. */
    private boolean isNote(Grid.Line line) {
        return line.cell(0).text().strip().matches("(?s).*(:|\\S+\\s+\\S+\\s+\\S+\\s+\\S).*")
                || (heading.positions().contains(0) && columns.get(0).numeric());
    }

    private boolean take(Grid.Line line, Optional<Totals> totals) {
        double[] numbers = IntStream.range(0, columns.size())
                .mapToDouble(i -> columns.get(i).number(heading.cell(line, i)))
                .toArray();
        if (totals.isPresent() && totals.get().isTotal(line, numbers, left, left == 0)) {
            lastTotal = left;
            if (totalRows++ == 0) {
                notes.add("Line " + line.number() + " looks like a total, and such rows were left out.");
            }
        } else if (shapes.problem(line).isPresent()) {
            if (badRows++ == 0) {
                notes.add("Line " + line.number() + " and any like it were left out; correct them, or reject them. "
                        + shapes.problem(line).get().message());
            }
        } else {
            IntStream.range(0, columns.size()).forEach(i -> columns.get(i).take(heading.cell(line, i), line.number()));
        }
        return true;
    }

    private List<Field> fields() {
        List<String> names =
                IntStream.range(0, columns.size()).mapToObj(heading::name).toList();
        Optional<Boolean> decimalComma = fileSpelling(Kind::number);
        Optional<Boolean> monthFirst = fileSpelling(kind -> !kind.number());
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            ColumnInference column = columns.get(i);
            int position = heading.positions().get(i);
            String header = heading.found().get(position).strip();
            boolean unnamed = header.isEmpty();
            if (unnamed && position == 0 && column.guessed().kind() == Kind.INTEGER) {
                notes.add(
                        "The first column has no header and seems to number the rows, so it is left out. @Column(\"#1\") would read it.");
            } else if (!unnamed || !column.isEmpty()) {
                if (!names.get(i).equals(header)) {
                    notes.add("Column " + (position + 1)
                            + (unnamed ? " has no header" : " shares its header, " + Text.quote(header) + ",")
                            + " and is read by its place. Give it a name in the record.");
                }
                fields.add(new Field(
                        names.get(i),
                        column.type(column.guessed().kind().number() ? decimalComma : monthFirst, notes)));
            }
        }
        String errors = columns.stream()
                .flatMap(column -> column.errors().stream())
                .distinct()
                .map(Literals::of)
                .collect(Collectors.joining(", "));
        if (!errors.isEmpty()) {
            notes.add("The errors of formulas were taken for null.");
            options.add(".nullMarkers(" + errors + ")");
        }
        return fields;
    }

    /** A deploy reads all numbers in one way, and all dates. The first column that shows a way decides it. */
    private Optional<Boolean> fileSpelling(Predicate<Kind> kinds) {
        return columns.stream()
                .filter(column -> column.typed() && kinds.test(column.guessed().kind()))
                .flatMap(column -> column.ownSpelling().stream())
                .findFirst();
    }
}
