package dev.edk.internal.format;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.graph.FileFormat;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.RowFile;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.csv.QuickCsv;
import dev.edk.internal.format.grid.GridReading;
import dev.edk.internal.format.grid.Heading;
import dev.edk.internal.format.json.JsonReading;
import dev.edk.internal.format.json.QuickJson;
import dev.edk.internal.format.parquet.ParquetReading;
import dev.edk.internal.format.xlsx.XlsxFile;
import dev.edk.internal.graph.ReadOptions;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The reading of one file into a scratch folder. {@code shown} names the file in messages, and {@code member} is its path within
 * its folder, if it is one of several. With {@code numbered}, the reader in Java adds each row's line.
 */
public record Reading(
        DuckDb engine,
        Path file,
        String shown,
        Optional<String> member,
        Type row,
        ReadOptions options,
        Path folder,
        boolean numbered,
        CutTimes cutTimes) {
    /** Below this size the reader in Java is as quick as the engine's. */
    private static final int SMALL_BYTES = 1 << 12;

    private static final Pattern OPTION = Pattern.compile("(^|\\s)\\.\\w+\\(");

    public Reading(
            DuckDb engine,
            Path file,
            String shown,
            Optional<String> member,
            Type row,
            ReadOptions options,
            Path folder) {
        this(engine, file, shown, member, row, options, folder, false, new CutTimes());
    }

    Reading withLines() {
        return new Reading(engine, file, shown, member, row, options, folder.resolve("numbered"), true, cutTimes);
    }

    public FileFormat format() {
        return options.format()
                .or(text()::format)
                .orElseThrow(() -> Code.BAD_FILE
                        .because("The file's name does not say its format.")
                        .withHelp(
                                "End it in .csv, .tsv, .json, .jsonl, .parquet or .xlsx, or add .format(...) to the source.")
                        .at(new Location(shown, 0))
                        .error());
    }

    /** Reads strictly: a value is exactly of its type, or it is bad. */
    public Loaded load() {
        try {
            Loaded loaded = load(format());
            return new Loaded(loaded.rows(), loaded.rejected(), cutTimes.after(loaded.notes(), shown));
        } catch (EdkException e) {
            throw e.code() == Code.BAD_FILE || e.code() == Code.MISSING_COLUMN
                    ? OtherFormats.of(text(), options.format().or(text()::format))
                            .orElse(e)
                    : e;
        }
    }

    private Loaded load(FileFormat format) {
        try {
            Files.createDirectories(folder);
            return switch (format) {
                case CSV -> csv();
                case JSON, JSONL -> json(format);
                case PARQUET -> new ParquetReading(unpacked()).load();
                case XLSX -> unpacked().workbook();
            };
        } catch (IOException e) {
            throw text().explain(e);
        }
    }

    /** For the formats that are not read from start to end. */
    private Reading unpacked() throws IOException {
        return new Reading(
                engine,
                text().unpacked(() -> folder.resolve("unpacked")),
                shown,
                member,
                row,
                options,
                folder,
                numbered,
                cutTimes);
    }

    /** As {@link #load}, for rows that no options can be set for, such as a query's. Advice to set one gives way to {@code help}. */
    public Loaded loadWithoutOptions(String help) {
        UnaryOperator<Diagnostic> advised = each -> namesOption(each) ? each.withHelp(help) : each;
        try {
            Loaded loaded = load();
            return new Loaded(
                    loaded.rows(),
                    loaded.rejected(),
                    loaded.notes().stream().map(advised).toList());
        } catch (EdkException e) {
            throw e.map(advised);
        }
    }

    /** Whether a problem's advice is to set an option of a file source. */
    public static boolean namesOption(Diagnostic problem) {
        return OPTION.matcher(problem.help()).find();
    }

    private Loaded csv() throws IOException {
        Heading heading = Heading.ofCsv(text(), headers(), options);
        Optional<Loaded> quick =
                numbered || Files.size(file) < SMALL_BYTES ? Optional.empty() : QuickCsv.load(this, heading);
        return quick.isPresent() ? quick.get() : GridReading.load(this, heading);
    }

    private Loaded json(FileFormat format) throws IOException {
        Optional<Loaded> quick =
                numbered || Files.size(file) < SMALL_BYTES ? Optional.empty() : new QuickJson(this, format).load();
        return quick.isPresent() ? quick.get() : new JsonReading(text(), format, options.rowsAt()).load(this);
    }

    private Loaded workbook() throws IOException {
        try (XlsxFile book = XlsxFile.open(file, new Location(shown, 0))) {
            return GridReading.load(this, Heading.ofWorkbook(book, headers(), options, shown));
        }
    }

    public TextFile text() {
        return new TextFile(file, shown, options.encoding());
    }

    public Path target() {
        return folder.resolve("rows.parquet");
    }

    /** The declared columns' names in the file. */
    public List<String> headers() {
        return row.names().stream()
                .map(name -> options.headers().getOrDefault(name, name))
                .toList();
    }

    /** The stored columns of such rows from this file. */
    public List<Field> fields(Type rows) {
        return Layout.positioned(StreamType.collection(
                        member.isPresent() ? StreamDefinition.FILE_AND_ROW : Type.INTEGER, Optional.empty(), rows))
                .fields();
    }

    /** Lets the engine read the file by itself. Empty if it meets anything unusual, which the reader in Java then reads or explains. */
    public Optional<Loaded> byEngine(List<String> values, String from) throws IOException {
        Sql sql = new Sql(engine.dialect());
        List<String> all =
                Stream.concat(member.map(sql::text).stream(), values.stream()).toList();
        OptionalLong rows = copy(all, fields(row), from, target());
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        Optional<Written> rejected = Optional.empty();
        if (options.rejectedShare().isPresent()) {
            try (RowFile none = new RowFile(
                    engine, fields(StreamDefinition.RejectedRows.ROW), folder.resolve("rejected.parquet"))) {
                rejected = Optional.of(none.finish());
            }
        }
        return Optional.of(new Loaded(new Written(List.of(target()), rows.getAsLong()), rejected, List.of()));
    }

    /** As {@link #byEngine}, into any file. It gives the number of rows. */
    public OptionalLong copy(List<String> values, List<Field> fields, String from, Path target) throws IOException {
        try {
            return OptionalLong.of(engine.copy(
                    "SELECT "
                            + Sql.list(IntStream.range(0, values.size())
                                    .mapToObj(i -> values.get(i) + " AS "
                                            + engine.dialect()
                                                    .quoting()
                                                    .name(fields.get(i).name()))
                                    .toList())
                            + " FROM " + from,
                    target));
        } catch (EdkException e) {
            if (!QueryFailure.mayBeOfInput(e)) {
                throw e;
            }
            Files.deleteIfExists(target);
            return OptionalLong.empty();
        }
    }
}
