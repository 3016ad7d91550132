package dev.edk.codegen.inference;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.graph.FileFormat;
import dev.edk.internal.format.OtherFormats;
import dev.edk.internal.format.csv.CsvGrid;
import dev.edk.internal.format.csv.CsvHeading;
import dev.edk.internal.format.json.Envelope;
import dev.edk.internal.format.json.JsonReading;
import dev.edk.internal.format.spelling.Grid;
import dev.edk.internal.format.text.Literals;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.format.text.TextFile;
import dev.edk.internal.format.xlsx.SheetGrid;
import dev.edk.internal.format.xlsx.XlsxFile;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.store.ScratchFolder;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.ValueJson;
import dev.edk.type.Field;
import dev.edk.type.Kind;
import dev.edk.type.Type;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** The columns of a file, under its own headers, with the types that all its rows allow. {@code notes} say what the author must settle. */
public record SchemaInference(Type row, List<String> notes) {
    private static final Pattern OPTION = Pattern.compile("\\.(encoding|sheet|separator)\\([\"']?(.*?)[\"']?\\)");

    /** Whether the first row of a CSV file or a sheet is its header. */
    public enum Header {
        /** Found below any titles, or else an error. */
        SOUGHT,
        FIRST_ROW,
        NONE
    }

    /** A struct under names that are not yet fit to be columns. */
    public static Type struct(List<Field> fields) {
        return new Type(Kind.STRUCT, false, 0, 0, fields);
    }

    /** The last note then gives the options that a source needs. */
    public static SchemaInference withOptions(Type row, List<String> notes, List<String> options) {
        List<String> all = new ArrayList<>(notes.stream().distinct().toList());
        if (!options.isEmpty()) {
            all.add("Read the file with " + String.join("", options));
        }
        return new SchemaInference(row, List.copyOf(all));
    }

    /** Of the options, the encoding, the separator, the sheet, the place of the rows and the lines to skip above count. */
    public static SchemaInference of(Path file, ReadOptions options, Header header) {
        TextFile text = new TextFile(file, file.toString(), options.encoding());
        if (!Files.isRegularFile(file)) {
            throw Code.FILE_NOT_FOUND.error("There is no file " + file + ".", "Correct the path.");
        }
        Optional<FileFormat> named = text.format();
        // Whoever names a separator knows the file for text.
        Optional<EdkException> other =
                OtherFormats.of(text, named).filter(known -> options.separator().isEmpty());
        if (other.isPresent()) {
            throw other.get();
        }
        FileFormat format = named.orElse(FileFormat.CSV);
        List<String> needed = new ArrayList<>();
        if (named.isEmpty()) {
            needed.add(".format(dev.edk.graph.FileFormat.CSV)");
        }
        options.encoding().ifPresent(name -> needed.add(".encoding(" + Literals.of(name) + ")"));
        try {
            SchemaInference found =
                    switch (format) {
                        case CSV -> csv(text, options, header, needed);
                        case JSON, JSONL -> json(text, format, options, needed);
                        case XLSX, PARQUET -> binary(text, format, options, header);
                    };
            if (found.row().kind() != Kind.STRUCT || found.row().fields().isEmpty()) {
                throw Code.BAD_FILE.error("The file shows no columns.");
            }
            return found;
        } catch (IOException e) {
            throw text.explain(e).map(SchemaInference::withFlags);
        } catch (EdkException e) {
            throw e.at(text.line(0)).map(SchemaInference::withFlags);
        }
    }

    private static SchemaInference binary(TextFile packed, FileFormat format, ReadOptions options, Header header)
            throws IOException {
        try (ScratchFolder scratch = new ScratchFolder()) {
            Path file = packed.unpacked(scratch);
            return format == FileFormat.XLSX ? sheet(file, packed.shown(), options, header) : ParquetInference.of(file);
        }
    }

    /** Of an object, through a local copy that no message names. */
    public static SchemaInference of(Address object, ReadOptions options, Header header) {
        try (Lease lease = ObjectCache.standard().lease()) {
            Path copy = lease.file(object.store().get(object));
            UnaryOperator<String> named = text -> text.replace(copy.toString(), object.text());
            try {
                SchemaInference found = of(copy, options, header);
                return new SchemaInference(
                        found.row(), found.notes().stream().map(named).toList());
            } catch (EdkException e) {
                throw e.map(each -> new Diagnostic(
                        each.code(),
                        named.apply(each.message()),
                        new Location(object.text(), each.location().line()),
                        named.apply(each.help()),
                        each.details()));
            }
        }
    }

    /** There is no source yet to take an option, but the command has a flag for it. */
    private static Diagnostic withFlags(Diagnostic problem) {
        return problem.withHelp(OPTION.matcher(problem.help()).replaceAll("--$1 $2"));
    }

    private static SchemaInference json(TextFile file, FileFormat format, ReadOptions options, List<String> needed)
            throws IOException {
        List<String> notes = new ArrayList<>();
        List<String> places =
                options.rowsAt().isPresent() || format == FileFormat.JSONL ? List.of() : Envelope.candidates(file);
        Optional<String> rowsAt =
                options.rowsAt().or(() -> places.stream().findFirst()).filter(pointer -> !pointer.isEmpty());
        rowsAt.ifPresent(pointer -> needed.add(".rowsAt(" + Literals.of(pointer) + ")"));
        if (!places.isEmpty()) {
            notes.add("The file is one object, with rows at "
                    + Text.quoteAll(places.stream().limit(5).toList())
                    + (places.size() > 1 ? ". The first has the most, and --rows-at chooses another." : ".")
                    + " To read it as one row, pass --rows-at ''.");
        }
        JsonInference guess = new JsonInference();
        new JsonReading(file, format, rowsAt).read((line, json) -> {
            try (JsonParser in = ValueJson.FACTORY.createParser(json)) {
                in.nextToken();
                guess.json(in);
            } catch (JsonProcessingException e) {
                throw Code.BAD_FILE.error("Line " + line + " is not valid JSON: " + ValueJson.reason(e));
            }
        });
        return withOptions(guess.type(notes).orElse(Type.STRING).required(), notes, needed);
    }

    private static SchemaInference sheet(Path file, String shown, ReadOptions options, Header header)
            throws IOException {
        try (XlsxFile book = XlsxFile.open(file, Location.UNKNOWN)) {
            Map<HeaderSearch, String> names = new LinkedHashMap<>();
            for (SheetGrid grid : book.sheets(options.sheet())) {
                search(grid, options, header).ifPresent(found -> names.put(found, grid.name()));
            }
            HeaderSearch widest = widest(List.copyOf(names.keySet()));
            String name = Objects.requireNonNull(names.get(widest));
            boolean named = names.size() > 1 || options.sheet().isPresent();
            List<String> needed = named ? List.of(".sheet(" + Literals.of(name) + ")") : List.of();
            return grid(widest, shown, options, header, needed);
        }
    }

    private static SchemaInference csv(TextFile file, ReadOptions options, Header header, List<String> needed)
            throws IOException {
        String first;
        try (BufferedReader lines = file.lines()) {
            first = Objects.toString(lines.readLine(), "");
        }
        if (first.indexOf('\0') >= 0) {
            throw file.notText(1);
        }
        Optional<Character> hint = CsvHeading.hint(first);
        int skipped = Math.max(hint.isPresent() ? 1 : 0, options.skipAbove().orElse(0));
        List<HeaderSearch> found = new ArrayList<>();
        List<EdkException> failures = new ArrayList<>();
        for (char separator : options.separator().or(() -> hint).map(List::of).orElse(CsvHeading.separators(file))) {
            try {
                search(new CsvGrid(file, separator, skipped), options, header).ifPresent(found::add);
            } catch (EdkException e) {
                failures.add(e);
            }
        }
        // A separator that splits nothing is no reason to pass over a broken quote.
        if (!failures.isEmpty() && found.stream().allMatch(each -> each.header().extent() == 1)) {
            throw failures.get(0);
        }
        // Decimal commas split the rows of a file with semicolons, but not its header.
        int fewestTitles = found.stream()
                .filter(each -> each.header().extent() > 1)
                .mapToInt(HeaderSearch::index)
                .min()
                .orElse(0);
        List<HeaderSearch> highest =
                found.stream().filter(each -> each.index() <= fewestTitles).toList();
        HeaderSearch widest = widest(highest);
        if (header == Header.NONE
                && found.stream().filter(HeaderSearch::splitsEveryRow).count() > 1) {
            throw Code.AMBIGUOUS_FILE.error(
                    "Several separators split the rows, and there is no header to tell which is the file's.",
                    "Name it, as in --separator ';'.");
        }
        options.separator().ifPresent(separator -> needed.add(".separator(" + Literals.of(separator) + ")"));
        return grid(widest, file.shown(), options, header, needed);
    }

    private static Optional<HeaderSearch> search(Grid grid, ReadOptions options, Header header) throws IOException {
        return HeaderSearch.of(grid, options.skipAbove().orElse(0))
                .map(found -> header == Header.SOUGHT ? found : found.fromTop());
    }

    private static HeaderSearch widest(List<HeaderSearch> found) {
        return found.stream()
                .min(Comparator.comparingInt(each -> -each.header().extent()))
                .orElseThrow(() -> Code.BAD_FILE.error("The file is empty."));
    }

    private static SchemaInference grid(
            HeaderSearch found, String file, ReadOptions options, Header header, List<String> needed)
            throws IOException {
        List<String> all = new ArrayList<>(needed);
        options.skipAbove().ifPresent(lines -> all.add(".skipAbove(" + lines + ")"));
        if (header == Header.NONE) {
            all.add(".noHeader()");
        }
        return new GridInference(
                        header == Header.NONE ? found.headless() : found.heading(),
                        options,
                        header == Header.SOUGHT ? found.check(file) : List.of(),
                        all)
                .infer(file);
    }
}
