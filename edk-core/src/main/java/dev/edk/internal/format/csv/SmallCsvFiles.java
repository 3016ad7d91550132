package dev.edk.internal.format.csv;

import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.graph.FileFormat;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.spelling.CellSql;
import dev.edk.internal.format.totals.TotalRowSearch;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads many small CSV files of one folder in one statement and into one Parquet file, each to the rows that {@link QuickCsv} would give. */
public final class SmallCsvFiles {
    private static final long LARGEST_BYTES = 1 << 20;
    private static final int SAMPLE_ROWS = 20;

    /** With fewer files than this, each is stored by itself, so that a change to one rereads no other. */
    private static final int MANY = 32;

    private static final int PACK_FILES = 250;
    private static final long PACK_BYTES = 8 << 20;

    /** What one file gave, by its {@link Reading#member}. */
    public record Part(String member, long rows, List<Diagnostic> notes) {}

    /** A Parquet file with the rows of some files in turn, and with {@link Layout#FILE_START}. */
    public record Pack(Path file, List<Part> parts) {}

    private record Member(QuickCsv file, long bytes, long rows) {
        String name() {
            return file.reading().member().orElseThrow();
        }

        Part part() {
            return new Part(name(), rows, file.notes());
        }
    }

    private final DuckDb engine;
    private final Supplier<Path> scratch;
    private final List<Pack> packs = new ArrayList<>();

    private SmallCsvFiles(DuckDb engine, Supplier<Path> scratch) {
        this.engine = engine;
        this.scratch = scratch;
    }

    /** It leaves out any file that is not small CSV, or is unusual: those are for the reader of one file. */
    public static List<Pack> load(List<Reading> readings, DuckDb engine, Supplier<Path> scratch) {
        SmallCsvFiles files = new SmallCsvFiles(engine, scratch);
        for (int from = 0; readings.size() >= MANY && from < readings.size(); from += PACK_FILES) {
            readings.subList(from, Math.min(readings.size(), from + PACK_FILES)).parallelStream()
                    .flatMap(reading -> member(reading).stream())
                    .collect(Collectors.groupingBy(
                            member -> member.file().query(), LinkedHashMap::new, Collectors.toList()))
                    .values()
                    .forEach(files::pack);
        }
        return files.packs;
    }

    private static Optional<Member> member(Reading reading) {
        try {
            long bytes = Files.size(reading.file());
            if (reading.format() != FileFormat.CSV || bytes > LARGEST_BYTES) {
                return Optional.empty();
            }
            return QuickCsv.of(
                            reading, CsvHeading.of(reading.text(), reading.headers(), reading.options()), SAMPLE_ROWS)
                    .flatMap(file -> counted(file, bytes).or(() -> counted(file.forAnySpelling(), bytes)));
        } catch (EdkException | IOException reportedByTheReader) {
            return Optional.empty();
        }
    }

    /** Its separators tell how many rows a file must have. */
    private static Optional<Member> counted(QuickCsv file, long bytes) {
        long separators = file.separators();
        int each = file.query().found().size() - 1;
        return separators > 0 && each > 0 && separators % each == 0
                ? Optional.of(new Member(file, bytes, separators / each))
                : Optional.empty();
    }

    /** One bad file fails a statement, so the halves are then tried apart. */
    private void pack(List<Member> members) {
        if (members.size() < 2) {
            return;
        }
        Path file = scratch.get();
        List<Long> starts = new ArrayList<>(List.of(0L));
        members.forEach(member -> starts.add(starts.get(starts.size() - 1) + member.rows()));
        if (members.stream().mapToLong(Member::bytes).sum() > PACK_BYTES || !convert(members, starts, file)) {
            pack(members.subList(0, members.size() / 2));
            pack(members.subList(members.size() / 2, members.size()));
            return;
        }
        Reading first = members.get(0).file().reading();
        Map<Long, TotalRowSearch.Part> found =
                new TotalRowSearch(engine, file, first.fields()).parts(Layout.FILE_START.name());
        List<Member> confirmed = IntStream.range(0, members.size())
                .filter(i -> confirms(members.get(i), found.get(starts.get(i))))
                .mapToObj(members::get)
                .toList();
        if (confirmed.size() < members.size()) {
            pack(confirmed);
        } else if (found.entrySet().stream()
                .allMatch(part -> part.getKey() == part.getValue().first())) {
            packs.add(new Pack(file, members.stream().map(Member::part).toList()));
        }
    }

    private static boolean confirms(Member member, TotalRowSearch.@Nullable Part stored) {
        return stored != null
                && stored.rows() == member.rows()
                && member.file().survey().stillValid()
                && !(stored.mayHaveTotal() && member.file().query().checksTotals());
    }

    private boolean convert(List<Member> members, List<Long> starts, Path file) {
        Sql sql = new Sql(engine.dialect());
        QuickCsv first = members.get(0).file();
        CellSql.readBy(
                engine,
                (index, column, text) -> members.get(index).file().survey().read(column, text));
        String ofFile = "[$0][CAST(file_index AS BIGINT) + 1]";
        List<String> values = new ArrayList<>(first.query().values(sql));
        List<String> names = members.stream().map(Member::name).map(sql::text).toList();
        values.add(0, Sql.fill(ofFile, Sql.list(names)));
        values.add(sql.cast(Sql.fill(ofFile, Sql.list(starts)), Type.INTEGER));
        List<Field> fields = new ArrayList<>(first.reading().fields());
        fields.add(Layout.FILE_START);
        List<Path> paths =
                members.stream().map(member -> member.file().body().path()).toList();
        String from = first.query().from(sql, paths);
        try {
            return first.reading().copy(values, fields, from, file).isPresent();
        } catch (IOException e) {
            throw EdkException.io("write to " + file, e);
        }
    }
}
