package dev.edk.internal.format.intake;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.graph.FileFormat;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.RowFile;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.format.text.TextFile;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.value.Lists;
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
import org.apache.commons.io.function.IOSupplier;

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
        TruncatedTimes truncatedTimes) {

    private static final Pattern OPTION = Pattern.compile("(^|\\s)\\.\\w+\\(");

    public Reading(
            DuckDb engine,
            Path file,
            String shown,
            Optional<String> member,
            Type row,
            ReadOptions options,
            Path folder) {
        this(engine, file, shown, member, row, options, folder, false, new TruncatedTimes());
    }

    public Reading withLines() {
        return new Reading(engine, file, shown, member, row, options, folder.resolve("numbered"), true, truncatedTimes);
    }

    /** Of the same file, for other columns. */
    public Reading of(Type columns, ReadOptions others) {
        return new Reading(engine, file, shown, member, columns, others, folder, numbered, truncatedTimes);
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

    /** For the formats that are not read from start to end. */
    public Reading unpacked() throws IOException {
        Path unpacked = text().unpacked(() -> folder.resolve("unpacked"));
        return new Reading(engine, unpacked, shown, member, row, options, folder, numbered, truncatedTimes);
    }

    /** Reads for a source that takes no options, such as a query. Advice to set one is reworded by {@code help}. */
    public Loaded withoutOptions(IOSupplier<Loaded> reader, UnaryOperator<String> help) {
        UnaryOperator<Diagnostic> advised =
                each -> OPTION.matcher(each.help()).find() ? each.withHelp(help.apply(each.help())) : each;
        try {
            Files.createDirectories(folder);
            Loaded loaded = reader.get();
            return loaded.withNotes(loaded.notes().stream().map(advised).toList());
        } catch (IOException e) {
            throw EdkException.io("write to " + folder, e);
        } catch (EdkException e) {
            throw e.map(advised);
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

    /** Those, and all their former names. */
    public List<String> names() {
        return Lists.concat(
                headers(),
                options.histories().values().stream()
                        .flatMap(each -> each.formerly().stream())
                        .toList());
    }

    /** The stored columns of the file's rows. */
    public List<Field> fields() {
        return fields(row);
    }

    private List<Field> fields(Type rows) {
        return Layout.positioned(StreamType.collection(
                        member.isPresent() ? StreamDefinition.FILE_AND_ROW : Type.INTEGER, Optional.empty(), rows))
                .fields();
    }

    /** Opens the file of rejected rows. */
    RowFile rejectedRows() throws IOException {
        return new RowFile(engine, fields(RowCollector.REJECTED_ROW), folder.resolve("rejected.parquet"));
    }

    /** Lets the engine read the file by itself. Empty if it meets anything unusual, which the reader in Java then reads or explains. */
    public Optional<Loaded> byEngine(List<String> values, String from) throws IOException {
        Sql sql = new Sql(engine.dialect());
        List<String> all =
                Stream.concat(member.map(sql::text).stream(), values.stream()).toList();
        OptionalLong rows = copy(all, fields(), from, target());
        if (rows.isEmpty()) {
            return Optional.empty();
        }
        Optional<Written> rejected = Optional.empty();
        if (options.rejectedShare().isPresent()) {
            try (RowFile none = rejectedRows()) {
                rejected = Optional.of(none.finish());
            }
        }
        return Optional.of(new Loaded(new Written(List.of(target()), rows.getAsLong()), rejected, List.of()));
    }

    /** As {@link #byEngine}, into any file. It gives the number of rows. */
    public OptionalLong copy(List<String> values, List<Field> fields, String from, Path target) throws IOException {
        Sql sql = new Sql(engine.dialect());
        List<String> named = IntStream.range(0, values.size())
                .mapToObj(i -> values.get(i) + " AS " + sql.name(fields.get(i).name()))
                .toList();
        try {
            return OptionalLong.of(engine.copy("SELECT " + Sql.list(named) + " FROM " + from, target));
        } catch (EdkException e) {
            if (!QueryFailure.mayBeOfInput(e)) {
                throw e;
            }
            Files.deleteIfExists(target);
            return OptionalLong.empty();
        }
    }
}
