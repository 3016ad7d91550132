package dev.edk.format;

import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Text;
import dev.edk.graph.ReadOptions;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.IOException;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/** Chooses the types of a CSV file's or a sheet's columns, in two passes: first how values are spelled, then what they are. */
final class GridInference {
    private static final Set<String> NULL_WORDS = Set.of("na", "n/a", "#n/a", "null", "none", "-", "?");

    private final Heading heading;
    private final List<Column> columns;
    /** The first row of each kind that was left out. */
    private final Map<String, String> oddRows = new LinkedHashMap<>();

    /** {@code markers} are the words in it that may stand for null. They take no part in the guess. */
    private record Column(String name, int position, Spellings spellings, Guess guess, Set<String> markers) {}

    GridInference(Heading heading, ReadOptions options) {
        this.heading = heading;
        columns = heading.positions().stream()
                .map(position -> new Column(
                        heading.found().get(position).strip(),
                        position,
                        new Spellings(options, heading.grid().separator()),
                        new Guess(),
                        new TreeSet<>()))
                .toList();
    }

    SchemaInference infer() throws IOException {
        heading.rows(line -> {
            if (!ragged(line)) {
                columns.forEach(column -> observe(column, line));
            }
            return true;
        });
        List<Optional<String>> doubts =
                columns.stream().map(GridInference::settle).toList();
        heading.rows(line -> {
            if (isData(line)) {
                columns.forEach(column -> guess(column, line.cell(column.position())));
            }
            return true;
        });
        List<String> notes = new ArrayList<>(oddRows.values());
        List<String> names = columns.stream().map(Column::name).toList();
        List<Field> fields = new ArrayList<>();
        for (int i = 0; i < names.size(); i++) {
            if (Collections.frequency(names, names.get(i)) > 1) {
                notes.add(Text.quote(names.get(i)) + " is left out: several columns have that header.");
            } else {
                fields.add(new Field(names.get(i), type(columns.get(i), doubts.get(i), notes)));
            }
        }
        return new SchemaInference(
                SchemaInference.struct(fields), notes.stream().distinct().toList());
    }

    private boolean ragged(Grid.Line line) {
        return heading.grid().separator().isPresent()
                && (line.cells().size() < heading.width() || heading.overrunBy(line));
    }

    private boolean isData(Grid.Line line) {
        if (Totals.labelled(line)
                && line.cells().stream().anyMatch(cell -> cell.text().isBlank())) {
            oddRows.putIfAbsent(
                    "total",
                    "Line " + line.number()
                            + " looks like a total, and was left out. If it is the last row, add .skipBelow(1) to the source.");
            return false;
        }
        if (ragged(line)) {
            oddRows.putIfAbsent(
                    "ragged",
                    "Line " + line.number() + " has " + Text.count(line.cells().size(), "value") + " for "
                            + Text.count(heading.width(), "column")
                            + ". Such rows were left out, and a deploy refuses them: correct them, or add .rejectBadRows(...) to the source.");
            return false;
        }
        return true;
    }

    private static void observe(Column column, Grid.Line line) {
        Grid.Cell cell = line.cell(column.position());
        if (cell.origin() != Grid.Origin.NATIVE) {
            column.spellings().observe(Type.FLOAT, cell.text(), line.number(), column.name());
            column.spellings().observe(Type.DATE, cell.text(), line.number(), column.name());
        }
    }

    /** What the author must settle, if the column allows several readings. */
    private static Optional<String> settle(Column column) {
        try {
            column.spellings().settle("");
            return Optional.empty();
        } catch (EdkException e) {
            return Optional.of(e.diagnostics().get(0).message() + " "
                    + e.diagnostics().get(0).help());
        }
    }

    private static void guess(Column column, Grid.Cell cell) {
        if (cell.text().isBlank()) {
            column.guess().absent();
        } else if (cell.origin() == Grid.Origin.NATIVE) {
            column.guess()
                    .scalar(
                            cell.display().orElse(cell.text()),
                            type -> true,
                            (type, text) -> Spellings.standard(type, text, ZoneOffset.UTC),
                            '.');
        } else if (cell.origin() != Grid.Origin.ERROR
                && NULL_WORDS.contains(cell.text().strip().toLowerCase(Locale.ROOT))) {
            column.markers().add(cell.text().strip());
        } else {
            column.guess()
                    .scalar(
                            cell.text(),
                            type -> true,
                            column.spellings(),
                            column.spellings().mark());
        }
    }

    private static Type type(Column column, Optional<String> doubt, List<String> notes) {
        Type guessed = column.guess().type(notes).orElse(Type.STRING);
        if (guessed.kind() == Kind.STRING) {
            return guessed;
        }
        // Either reading of 1,234 fits a Float.
        Type type =
                doubt.isPresent() && guessed.kind() == Kind.INTEGER ? Type.FLOAT.orNullIf(guessed.nullable()) : guessed;
        if (column.markers().isEmpty()) {
            doubt.ifPresent(notes::add);
            return type;
        }
        String markers = Text.quoteAll(column.markers());
        notes.add(Text.quote(column.name()) + " is text only because of " + markers
                + ". If that means null, add .nullMarkers(" + markers
                + ") to the source, and declare the column a nullable "
                + type.kind().label() + ".");
        return Type.STRING.orNullIf(type.nullable());
    }
}
