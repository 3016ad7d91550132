package dev.edk.internal.format.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.internal.format.grid.GridReading;
import dev.edk.internal.format.grid.Heading;
import dev.edk.internal.format.grid.Survey;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.spelling.CellSql;
import dev.edk.internal.format.text.TextFile;
import dev.edk.internal.format.totals.TotalRowSearch;
import dev.edk.internal.sql.Sql;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/**
 * Reads a CSV file on the engine's own reader. It accepts only what {@link GridReading} would read to the same values and notes.
 * {@code body} is the file from its header on, in UTF-8.
 */
public record QuickCsv(Reading reading, TextFile body, Survey survey, CsvSql query) {

    public static Optional<Loaded> load(Reading reading, Heading heading, int sampleRows) throws IOException {
        Optional<QuickCsv> file = of(reading, heading, sampleRows);
        try {
            return file.isEmpty() ? Optional.empty() : file.get().load();
        } finally {
            Files.deleteIfExists(copyOf(reading));
        }
    }

    /** Empty for a file that only the reader in Java can read, or explain. */
    static Optional<QuickCsv> of(Reading reading, Heading heading, int sampleRows) {
        if (heading.grid().separator().orElseThrow() > 127
                || heading.padded()
                || heading.found().stream().anyMatch(name -> name.contains("\n") || name.contains("\r"))
                || reading.options().skipBelow().orElse(0) > 0
                || reading.row().holds(type -> type.kind().nested())) {
            return Optional.empty();
        }
        try {
            Survey survey = new Survey(reading, heading, sampleRows);
            TextFile body = body(reading, ((CsvGrid) heading.grid()).skipped());
            CsvSql query = CsvSql.of(reading, heading, body, survey);
            return survey.hasRows() ? Optional.of(new QuickCsv(reading, body, survey, query)) : Optional.empty();
        } catch (EdkException | IOException reportedByTheReader) {
            reading.engine().checkCancelled();
            return Optional.empty();
        }
    }

    private static Path copyOf(Reading reading) {
        return reading.folder().resolve("body.csv");
    }

    private static TextFile body(Reading reading, long skipped) throws IOException {
        TextFile file = reading.text();
        try (var bytes = file.bytes()) {
            if (skipped == 0
                    && file.packed() == file.gzipped()
                    && file.charset(bytes).equals(UTF_8)) {
                return file;
            }
        }
        Files.createDirectories(reading.folder());
        try (BufferedReader in = new BufferedReader(file.open());
                Writer out = Files.newBufferedWriter(copyOf(reading))) {
            for (long i = 0; i < skipped; i++) {
                in.readLine();
            }
            in.transferTo(out);
        }
        return new TextFile(copyOf(reading), file.shown(), Optional.empty());
    }

    List<Diagnostic> notes() {
        return reading.truncatedTimes().addNoteTo(survey.notes(), reading.shown());
    }

    QuickCsv forAnySpelling() {
        return new QuickCsv(reading, body, survey, query.forAnySpelling());
    }

    /** The separators that a pass over the bytes counts, or -1 if it finds anything odd. */
    long separators() {
        return new CsvPrescan(query).separators(body, reading.options().header());
    }

    private Optional<Loaded> load() throws IOException {
        CellSql.readBy(reading.engine(), (file, column, text) -> survey.read(column, text));
        Optional<Loaded> loaded =
                attempt(CompletableFuture.supplyAsync(this::separators, work -> new Thread(work, "edk-csv").start()));
        if (loaded.isEmpty() && !query.plainColumns().isEmpty()) {
            long separators = forAnySpelling().separators();
            loaded = separators < 0 ? loaded : forAnySpelling().attempt(CompletableFuture.completedFuture(separators));
        }
        return loaded.filter(each -> !query.checksTotals()
                        || !new TotalRowSearch(reading.engine(), reading.target(), reading.fields())
                                .finds(each.rows().rows()))
                .map(each -> each.withNotes(survey.notes()));
    }

    private Optional<Loaded> attempt(CompletableFuture<Long> separators) throws IOException {
        Sql sql = new Sql(reading.engine().dialect());
        return reading.byEngine(query.values(sql), query.from(sql, List.of(body.path())))
                .filter(each ->
                        separators.join() == each.rows().rows() * (query.found().size() - 1) && survey.stillValid());
    }
}
