package dev.edk.internal.format;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.graph.FileFormat;
import dev.edk.internal.format.text.TextFile;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** Names the format of a file that is not what it was taken for, with a way to read it. */
public final class OtherFormats {
    private static final int SAMPLE_BYTES = 4096;
    private static final String SAVE = "Open it in a spreadsheet, and save it as .xlsx or CSV.";
    private static final String UNPACK = "Unpack it into a folder, and read the files within.";

    /** {@code start} is a pattern for its first bytes, and {@code own} the format that reads it, if one does. */
    private record Known(String start, String name, String help, Optional<FileFormat> own) {
        Known(String start, String name, String help) {
            this(start, name, help, Optional.empty());
        }
    }

    private static final List<Known> KNOWN = List.of(
            new Known(
                    "Obj\\x01",
                    "an Avro file",
                    "Convert it to Parquet or JSON Lines, for example with `avro-tools tojson in.avro > out.jsonl`."),
            new Known(
                    "ORC.{0,40}[\\x00-\\x08]",
                    "an ORC file",
                    "Convert it to Parquet, for example in Python with pandas.read_orc(path).to_parquet(\"out.parquet\")."),
            new Known(
                    "ARROW1\\x00",
                    "an Arrow or Feather file",
                    "Convert it to Parquet, for example in Python with pandas.read_feather(path).to_parquet(\"out.parquet\")."),
            new Known(
                    "\\xD0\\xCF\\x11\\xE0",
                    "an old Excel workbook (.xls), or one that is protected by a password",
                    SAVE),
            new Known("PK\\x03\\x04.*opendocument\\.spreadsheet", "an OpenDocument spreadsheet (.ods)", SAVE),
            new Known(
                    "PK\\x03\\x04.*(\\[Content_Types]\\.xml|xl/|docProps/|_rels/)",
                    "an Excel workbook",
                    renamed(".xlsx"),
                    Optional.of(FileFormat.XLSX)),
            new Known("PK\\x03\\x04", "a zip archive", renamed(".zip")),
            new Known("\\x1F\\x8B", "compressed with gzip", renamed(".gz, as in data.csv.gz")),
            new Known("BZh[1-9]1AY", "compressed with bzip2", renamed(".bz2, as in data.csv.bz2")),
            new Known("\\xFD7zXZ", "compressed with xz", renamed(".xz, as in data.csv.xz")),
            new Known("\\x28\\xB5\\x2F\\xFD", "compressed with zstd", renamed(".zst, as in data.csv.zst")),
            new Known("7z\\xBC\\xAF|Rar!\\x1A", "a 7z or RAR archive", UNPACK),
            new Known(".{257}ustar", "a tar archive", UNPACK),
            new Known(
                    "PAR1.{0,40}[\\x00-\\x08\\x15]",
                    "a Parquet file",
                    renamed(".parquet"),
                    Optional.of(FileFormat.PARQUET)),
            new Known(
                    "SQLite format 3\\x00", "an SQLite database", "Read it with a query, at the URL jdbc:sqlite:PATH."),
            new Known("%PDF-", "a PDF document", "Export the data from its source as CSV or .xlsx."),
            new Known(
                    "(?i)\\s*<(!doctype html|html|table)\\b",
                    "an HTML page",
                    "If it holds a table: " + SAVE + " If it came from a download, that may have failed."),
            new Known(
                    "\\s*<(\\?xml|!DOCTYPE|[A-Za-z][^<>]*>\\s*<)",
                    "XML",
                    "Convert it to CSV or JSON, for example in Python with pandas.read_xml(path).to_csv(\"out.csv\", index=False)."));

    private static final Known FIXED_WIDTH = new Known(
            "",
            "text in columns of a fixed width",
            "Convert it to CSV, for example in Python with pandas.read_fwf(path).to_csv(\"out.csv\", index=False). Or declare one String with"
                    + " .noHeader().separator('\\t'), and take it apart with substring.");

    private OtherFormats() {}

    private static String renamed(String extension) {
        return "End its name in " + extension + ".";
    }

    /** The error for a file that is plainly of another format than the one that it was read as. */
    public static Optional<EdkException> of(TextFile file, Optional<FileFormat> tried) {
        String start;
        try (InputStream bytes = file.bytes()) {
            start = new String(bytes.readNBytes(SAMPLE_BYTES), ISO_8859_1);
        } catch (IOException | EdkException reportedAlready) {
            return Optional.empty();
        }
        return KNOWN.stream()
                .filter(known -> start.matches("(?s)(" + known.start() + ").*"))
                .findFirst()
                .or(() -> Optional.of(FIXED_WIDTH)
                        .filter(known -> tried.orElse(FileFormat.CSV) == FileFormat.CSV && aligned(start)))
                .filter(known -> known.own().isEmpty() || !known.own().equals(tried))
                .map(known -> Code.BAD_FILE
                        .because("This file is " + known.name() + ", which cannot be read as it is.")
                        .withHelp(known.help())
                        .at(file.line(0))
                        .error());
    }

    /** Whether the first line has no separator, and padded values stand either side of a place where every line has a space. */
    private static boolean aligned(String start) {
        String wholeLines = start.length() < SAMPLE_BYTES ? start : start.substring(0, start.lastIndexOf('\n') + 1);
        List<String> lines = wholeLines
                .lines()
                .filter(line -> !line.matches("[-=\\s]*"))
                .map(String::stripTrailing)
                .toList();
        long padded = lines.stream().filter(line -> line.strip().contains("  ")).count();
        return lines.size() > 1
                && !lines.get(0).matches(".*[,;\t|].*")
                && 2 * padded >= lines.size()
                && IntStream.range(1, lines.get(0).length())
                        .anyMatch(place -> lines.stream()
                                .allMatch(line -> place < line.length()
                                        && line.charAt(place) == ' '
                                        && !line.substring(0, place).isBlank()));
    }
}
