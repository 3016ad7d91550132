package dev.edk.internal.source.query;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.graph.FileFormat;
import dev.edk.internal.database.DatabaseSession;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.FileFormats;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.text.ReadOptions;
import dev.edk.internal.source.InputFile;
import dev.edk.internal.source.Loading;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Reads the rows that a {@link QueryDump} has written, be they a whole result, the changed rows or a listing. */
final class DumpReading {
    private static final String ADVICE =
            "Convert the value in the query's SQL, or declare the column a String and parse it in a pipeline.";

    /** What messages call a dump. */
    private static final String RESULT = "the result of its query";

    private DumpReading() {}

    /** Runs a query without a cursor. Its version is the hash of its whole result. */
    static SourceVersion observe(DatabaseQuery query, Observation at) {
        Path dump = at.scratchPath();
        try (DatabaseSession session = at.connections().reading(query.database())) {
            new QueryDump(query, session, at::checkCancelled).rows(List.of(query.sql()), dump);
        }
        List<InputFile> result = List.of(new InputFile(dump, RESULT, "", Sha256.of(dump)));
        return SourceVersion.of(
                InputFile.contents(result),
                loading -> Storage.InFiles.computed(loading.eachFile(result, file -> {
                    Loaded loaded = read(query, query.row(), dump, loading.engine(), loading.scratchPath());
                    return loading.segment(
                            file, loaded.rows(), Loading.messages(query, at.graph(), loaded.notes().stream()));
                })));
    }

    private static Loaded read(DatabaseQuery query, Type row, Path dump, DuckDb engine, Path folder) {
        ReadOptions options =
                ReadOptions.defaults().withFormat(FileFormat.JSONL).withHeaders(query.headers());
        Reading reading = new Reading(engine, dump, RESULT, Optional.empty(), row, options, folder);
        try {
            return reading.withoutOptions(() -> FileFormats.load(reading), help -> ADVICE);
        } catch (EdkException e) {
            throw e.at(new Location(RESULT, 0));
        }
    }

    /** For some of a query's rows. A line's number would tell nobody which of those is bad, so the row is shown. */
    static Written some(DatabaseQuery query, Type row, Path dump, DuckDb engine, Path folder) {
        try {
            return read(query, row, dump, engine, folder).rows();
        } catch (EdkException e) {
            throw e.map(problem -> problem.location().line() == 0
                    ? problem
                    : new Diagnostic(
                            problem.code(),
                            problem.message() + " The row is "
                                    + Text.shorten(line(dump, problem.location().line()), 500),
                            Location.UNKNOWN,
                            problem.help(),
                            problem.details()));
        }
    }

    private static String line(Path dump, long number) {
        try (Stream<String> lines = Files.lines(dump)) {
            return lines.skip(number - 1).findFirst().orElse("");
        } catch (IOException e) {
            throw EdkException.io("read " + dump, e);
        }
    }
}
