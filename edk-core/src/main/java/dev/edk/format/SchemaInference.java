package dev.edk.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Text;
import dev.edk.duckdb.DuckDb;
import dev.edk.engine.Settings;
import dev.edk.graph.FileFormat;
import dev.edk.graph.ReadOptions;
import dev.edk.sql.Sql;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import dev.edk.type.ValueJson;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.dhatim.fastexcel.reader.ReadableWorkbook;

/** The columns of a file, under its own headers, with the types that all its rows allow. {@code notes} say what the author must settle. */
public record SchemaInference(Type row, List<String> notes) {
    private static final int SAMPLED_ROWS = 100;

    /** A struct under names that are not yet fit to be columns. */
    static Type struct(List<Field> fields) {
        return new Type(Kind.STRUCT, false, 0, 0, fields);
    }

    /** The options' encoding, separator and sheet count. */
    public static SchemaInference of(Path file, ReadOptions options) {
        TextFile text = new TextFile(file, file.toString(), options.encoding());
        if (!Files.isRegularFile(file)) {
            throw Code.FILE_NOT_FOUND
                    .because("There is no file " + file + ".")
                    .withHelp("Correct the path.")
                    .error();
        }
        FileFormat format = FileFormat.of(file.toString()).orElse(FileFormat.CSV);
        try {
            SchemaInference found =
                    switch (format) {
                        case CSV -> csv(text, options);
                        case XLSX -> sheet(file, options);
                        case JSON, JSONL -> json(new JsonReading(text, format)::read);
                        case PARQUET -> {
                            try (DuckDb engine = DuckDb.reader(Settings.defaults())) {
                                yield parquet(file, engine);
                            }
                        }
                    };
            if (found.row().kind() != Kind.STRUCT || found.row().fields().isEmpty()) {
                throw Code.BAD_FILE.because("The file shows no columns.").error();
            }
            return found;
        } catch (IOException e) {
            throw text.explain(e);
        } catch (EdkException e) {
            throw e.at(text.line(0));
        }
    }

    private static SchemaInference json(JsonReading.Source source) throws IOException {
        Guess guess = new Guess();
        source.read((line, json) -> {
            try (JsonParser in = ValueJson.FACTORY.createParser(json)) {
                in.nextToken();
                guess.json(in);
            } catch (JsonProcessingException e) {
                throw Code.BAD_FILE
                        .because("Line " + line + " is not valid JSON: " + ValueJson.reason(e))
                        .error();
            }
        });
        List<String> notes = new ArrayList<>();
        return new SchemaInference(guess.type(notes).orElse(Type.STRING).required(), notes);
    }

    private static SchemaInference parquet(Path file, DuckDb engine) throws IOException {
        Sql sql = new Sql(engine.dialect());
        List<Field> fields = new ArrayList<>();
        List<String> notes = new ArrayList<>();
        String table = ParquetReading.table(file);
        for (Map.Entry<String, String> column :
                ParquetReading.columns(engine, table, file.toString()).entrySet()) {
            Optional<Type> plain = ParquetReading.scalar(column.getValue());
            if (plain.isPresent()) {
                fields.add(new Field(
                        column.getKey(),
                        plain.get()
                                .orNullIf(!engine.query("SELECT '' FROM " + table + " WHERE "
                                                + sql.name(column.getKey()) + " IS NULL LIMIT 1")
                                        .isEmpty())));
                continue;
            }
            List<String> name = List.of(column.getKey());
            SchemaInference alone = json(ParquetReading.asJson(engine, table, name, name));
            fields.addAll(alone.row().fields());
            notes.addAll(alone.notes());
        }
        return new SchemaInference(struct(fields), notes);
    }

    private static SchemaInference sheet(Path file, ReadOptions options) throws IOException {
        try (ReadableWorkbook book = SheetGrid.open(file, Location.UNKNOWN)) {
            List<Heading> headings = new ArrayList<>();
            for (SheetGrid grid : SheetGrid.sheets(book, options, Location.UNKNOWN)) {
                heading(grid).ifPresent(headings::add);
            }
            Heading widest = widest(headings);
            SchemaInference found = new GridInference(widest, options).infer();
            return headings.size() == 1
                    ? found
                    : new SchemaInference(
                            found.row(),
                            Stream.concat(
                                            Stream.of("These are the columns of sheet "
                                                    + Text.quote(((SheetGrid) widest.grid())
                                                            .sheet()
                                                            .getName()) + "."),
                                            found.notes().stream())
                                    .toList());
        }
    }

    private static SchemaInference csv(TextFile file, ReadOptions options) throws IOException {
        Optional<Character> hint;
        try (BufferedReader lines = file.lines()) {
            hint = Optional.ofNullable(lines.readLine()).flatMap(Heading::hint);
        }
        List<Heading> headings = new ArrayList<>();
        List<EdkException> failures = new ArrayList<>();
        for (char separator : options.separator().or(() -> hint).map(List::of).orElse(Heading.SEPARATORS)) {
            try {
                heading(new CsvGrid(file, separator, hint.isPresent() ? 1 : 0)).ifPresent(headings::add);
            } catch (EdkException e) {
                failures.add(e);
            }
        }
        if (headings.isEmpty() && !failures.isEmpty()) {
            throw failures.get(0);
        }
        // Decimal commas split the rows of a file with semicolons, but not its header.
        int fewestTitles = headings.stream()
                .filter(each -> each.width() > 1)
                .mapToInt(each -> each.titles().size())
                .min()
                .orElse(0);
        return new GridInference(
                        widest(headings.stream()
                                .filter(each -> each.titles().size() <= fewestTitles)
                                .toList()),
                        options)
                .infer();
    }

    private static Heading widest(List<Heading> headings) {
        return headings.stream()
                .min(Comparator.comparingInt(each -> -each.width()))
                .orElseThrow(() -> Code.BAD_FILE.because("The file is empty.").error());
    }

    /** The header is the first row that fills as many cells as most rows do. */
    private static Optional<Heading> heading(Grid grid) throws IOException {
        List<Grid.Line> rows = new ArrayList<>();
        grid.read(line -> line.blank() || (rows.add(line) && rows.size() < SAMPLED_ROWS));
        List<Long> filled = rows.stream()
                .map(line -> line.cells().stream()
                        .filter(cell -> !cell.text().isBlank())
                        .count())
                .toList();
        return filled.stream()
                .max(Comparator.<Long>comparingInt(count -> Collections.frequency(filled, count))
                        .thenComparing(count -> count))
                .map(usual -> {
                    int index = IntStream.range(0, rows.size())
                            .filter(i -> filled.get(i) >= usual)
                            .findFirst()
                            .orElseThrow();
                    List<String> names = rows.get(index).texts();
                    return new Heading(
                            grid,
                            rows.get(index).number(),
                            names,
                            IntStream.range(0, names.size())
                                    .filter(i -> !names.get(i).isBlank())
                                    .boxed()
                                    .toList(),
                            List.copyOf(rows.subList(0, index)));
                });
    }
}
