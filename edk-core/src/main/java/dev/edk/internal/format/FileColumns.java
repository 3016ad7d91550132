package dev.edk.internal.format;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Location;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.csv.CsvHeading;
import dev.edk.internal.format.grid.Heading;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.intake.RowCollector;
import dev.edk.internal.format.json.JsonReading;
import dev.edk.internal.format.parquet.ParquetSchema;
import dev.edk.internal.format.text.ImmutableReadOptions;
import dev.edk.internal.format.text.Literals;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.format.xlsx.SheetHeading;
import dev.edk.internal.format.xlsx.XlsxFile;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ColumnHistory;
import dev.edk.internal.value.Headers;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Reads a file that is older than its record: by the former names of its columns, and with nulls for the optional ones that it lacks. */
public final class FileColumns {
    /** The detail of a note that names a column which a file lacks. */
    public static final String ABSENT = "absent";

    private final Reading declared;
    private final List<String> found;
    private final Map<String, String> headers;

    FileColumns(Reading declared) throws IOException {
        this(declared, names(declared));
    }

    /** For a file whose names are known. */
    public FileColumns(Reading declared, List<String> found) {
        this.declared = declared;
        this.found = found;
        headers = ColumnHistory.headers(
                declared.row(), declared.options().headers(), declared.options().histories(), found);
    }

    private static List<String> names(Reading reading) throws IOException {
        ReadOptions options = reading.options();
        List<String> any = reading.names();
        Files.createDirectories(reading.folder());
        return switch (reading.format()) {
            case CSV -> Heading.names(CsvHeading.candidates(reading.text(), any, options), reading.headers(), options);
            case JSON, JSONL ->
                new JsonReading(reading.text(), reading.format(), options.rowsAt()).names(reading.headers());
            case PARQUET ->
                ParquetSchema.of(reading.engine(), reading.unpacked().file(), reading.shown())
                        .names();
            case XLSX -> {
                try (XlsxFile book = XlsxFile.open(reading.unpacked().file(), new Location(reading.shown(), 0))) {
                    yield Heading.names(SheetHeading.candidates(book, any, options), reading.headers(), options);
                }
            }
        };
    }

    /** Of the columns that the file has, under its names for them. A file that has none is read as declared, and so refused. */
    public Reading reading() {
        if (headers.isEmpty()) {
            return declared;
        }
        Map<String, String> all = new HashMap<>(declared.options().headers());
        all.putAll(headers);
        Type row = Type.struct(declared.row().fields().stream()
                .filter(field -> headers.containsKey(field.name()))
                .toList());
        return declared.of(row, ImmutableReadOptions.copyOf(declared.options()).withHeaders(all));
    }

    /** What that reading gave, with all declared columns and a note on each that is null for lack of it. */
    public Loaded completed(Loaded read) {
        List<Field> absent = declared.row().fields().stream()
                .filter(field -> !headers.isEmpty() && !headers.containsKey(field.name()))
                .toList();
        if (absent.isEmpty()) {
            return read;
        }
        Sql sql = new Sql(declared.engine().dialect());
        List<Field> held = reading().fields();
        String values = Sql.list(
                declared.numbered() ? Lists.append(declared.fields(), RowCollector.LINE) : declared.fields(),
                field -> (held.contains(field) || field.equals(RowCollector.LINE)
                                ? ""
                                : sql.literal(field.type(), null) + " AS ")
                        + sql.name(field.name()));
        Path file = declared.folder().resolve("completed.parquet");
        long rows = declared.engine()
                .copy("SELECT " + values + " FROM " + DuckDb.parquet(read.rows().files()), file);
        List<Diagnostic> notes = absent.stream()
                .filter(any -> rows > 0)
                .map(field -> absence(field.name(), declared.options().headers(), headers.values(), found)
                        .at(new Location(declared.shown(), 0)))
                .toList();
        return new Loaded(new Written(List.of(file), rows), read.rejected(), Lists.concat(read.notes(), notes));
    }

    /** A note, or a warning if a name that is not {@code read} is much like that of the column. */
    public static Diagnostic absence(
            String column, Map<String, String> headers, Collection<String> read, List<String> found) {
        String header = headers.getOrDefault(column, column);
        Set<String> taken = read.stream().map(Headers::loose).collect(Collectors.toSet());
        String message = "The file has no column " + Text.quote(header) + ", so that is null in its rows.";
        return Text.nearest(
                        header,
                        found.stream()
                                .filter(name -> !taken.contains(Headers.loose(name)))
                                .toList())
                .map(near -> Code.MISSING_COLUMN
                        .because(message + " It has " + Text.quote(near) + ".")
                        .withHelp("If that is the same column, correct the name, or add @Column(formerly = "
                                + Literals.of(near) + "). If not, declare that column too."))
                .orElseGet(() -> Code.LOGGED.because(message))
                .withDetail(ABSENT, column);
    }
}
