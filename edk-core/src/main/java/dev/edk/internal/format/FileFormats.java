package dev.edk.internal.format;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.graph.FileFormat;
import dev.edk.internal.format.csv.CsvHeading;
import dev.edk.internal.format.csv.QuickCsv;
import dev.edk.internal.format.grid.GridReading;
import dev.edk.internal.format.grid.Heading;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.json.JsonReading;
import dev.edk.internal.format.json.QuickJson;
import dev.edk.internal.format.parquet.ParquetReading;
import dev.edk.internal.format.parquet.Partitions;
import dev.edk.internal.format.xlsx.SheetHeading;
import dev.edk.internal.format.xlsx.XlsxFile;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Optional;

/** Hands a file to the reader of its format. */
public final class FileFormats {
    /** Below this size the reader in Java is as quick as the engine's. */
    private static final int SMALL_BYTES = 1 << 12;

    /** So many rows of a CSV file or a sheet are surveyed before the reading starts. */
    private static final int SAMPLE_ROWS = 1000;

    private FileFormats() {}

    /** Reads strictly: a value is exactly of its type, or it is bad. */
    public static Loaded load(Reading reading) {
        try {
            Loaded loaded = reading.options().histories().isEmpty() ? read(reading) : readOlder(reading);
            return new Loaded(
                    Forms.apply(
                            reading.engine(),
                            loaded.rows(),
                            reading.options().forms(),
                            reading.shown(),
                            reading.folder().resolve("formed.parquet")),
                    loaded.rejected(),
                    reading.truncatedTimes().addNoteTo(loaded.notes(), reading.shown()));
        } catch (EdkException e) {
            throw e.code() == Code.BAD_FILE || e.code() == Code.MISSING_COLUMN
                    ? OtherFormats.of(reading.text(), reading.options().format().or(reading.text()::format))
                            .orElse(e)
                    : e;
        }
    }

    private static Loaded readOlder(Reading reading) {
        try {
            FileColumns columns = new FileColumns(reading);
            return columns.completed(read(columns.reading()));
        } catch (IOException e) {
            throw reading.text().explain(e);
        }
    }

    private static Loaded read(Reading reading) {
        FileFormat format = reading.format();
        try {
            Files.createDirectories(reading.folder());
            return switch (format) {
                case CSV -> csv(reading);
                case JSON, JSONL -> json(reading, format);
                case PARQUET -> new ParquetReading(reading.unpacked(), Partitions.of("")).load();
                case XLSX -> workbook(reading.unpacked());
            };
        } catch (IOException e) {
            throw reading.text().explain(e);
        }
    }

    private static boolean suitsEngine(Reading reading) throws IOException {
        return !reading.numbered() && Files.size(reading.file()) >= SMALL_BYTES;
    }

    private static Loaded csv(Reading reading) throws IOException {
        Heading heading = CsvHeading.of(reading.text(), reading.headers(), reading.options());
        Optional<Loaded> quick = suitsEngine(reading) ? QuickCsv.load(reading, heading, SAMPLE_ROWS) : Optional.empty();
        return quick.isPresent() ? quick.get() : GridReading.load(reading, heading, SAMPLE_ROWS);
    }

    private static Loaded json(Reading reading, FileFormat format) throws IOException {
        Optional<Loaded> quick = suitsEngine(reading) ? new QuickJson(reading, format).load() : Optional.empty();
        return quick.isPresent()
                ? quick.get()
                : new JsonReading(reading.text(), format, reading.options().rowsAt()).load(reading);
    }

    private static Loaded workbook(Reading reading) throws IOException {
        try (XlsxFile book = XlsxFile.open(reading.file(), new Location(reading.shown(), 0))) {
            Heading heading = SheetHeading.of(book, reading.headers(), reading.options(), reading.shown());
            return GridReading.load(reading, heading, SAMPLE_ROWS);
        }
    }
}
