package dev.edk.internal.format.csv;

import dev.edk.diagnostic.EdkException;
import dev.edk.graph.FileFormat;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.Loaded;
import dev.edk.internal.format.Reading;
import dev.edk.internal.format.grid.Heading;
import dev.edk.internal.format.spelling.CellSql;
import dev.edk.internal.format.totals.SumSearch;
import dev.edk.internal.format.totals.Totals;
import dev.edk.internal.sql.Sql;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
/** Reads many small CSV files of one folder in a few statements, and gives each what {@link QuickCsv} would. */
public final class SmallCsvFiles {
    private static final long LARGEST_BYTES = 1 << 20;
    private static final int SAMPLE_ROWS = 20;

    /** Fewer are as quick one by one. */
    private static final int FEWEST = 4;

    private static final int MOST = 500;

    private record Member(QuickCsv file, long separators) {}

    private final DuckDb engine;
    private final Supplier<Path> scratch;
    private final Map<String, Loaded> loaded = new HashMap<>();

    private SmallCsvFiles(DuckDb engine, Supplier<Path> scratch) {
        this.engine = engine;
        this.scratch = scratch;
    }

    /** By {@link Reading#member}. It leaves out any file that is not small CSV, or is unusual: those are for {@link Reading#load}. */
    public static Map<String, Loaded> load(List<Reading> readings, DuckDb engine, Supplier<Path> scratch) {
        SmallCsvFiles files = new SmallCsvFiles(engine, scratch);
        for (int from = 0; readings.size() - from >= FEWEST; from += MOST) {
            readings.subList(from, Math.min(readings.size(), from + MOST)).parallelStream()
                    .flatMap(reading -> member(reading).stream())
                    .collect(Collectors.groupingBy(member -> member.file().query()))
                    .values()
                    .forEach(files::load);
        }
        return files.loaded;
    }

    private static Optional<Member> member(Reading reading) {
        try {
            if (reading.format() != FileFormat.CSV || Files.size(reading.file()) > LARGEST_BYTES) {
                return Optional.empty();
            }
            return QuickCsv.of(reading, Heading.ofCsv(reading.text(), reading.headers(), reading.options()), SAMPLE_ROWS)
                    .flatMap(file -> shaped(file).or(() -> shaped(file.checked())));
        } catch (EdkException | IOException reportedByTheReader) {
            return Optional.empty();
        }
    }

    private static Optional<Member> shaped(QuickCsv file) {
        return Optional.of(new Member(file, file.separators())).filter(member -> member.separators() >= 0);
    }

    /** One bad file fails a statement, so the halves are then tried apart. */
    private void load(List<Member> members) {
        if (members.size() < FEWEST) {
            return;
        }
        try {
            Path folder = Files.createDirectories(scratch.get());
            Path all = folder.resolve("all.parquet");
            if (convert(members, all)) {
                divide(members, all, folder);
            } else {
                load(members.subList(0, members.size() / 2));
                load(members.subList(members.size() / 2, members.size()));
            }
            Files.deleteIfExists(all);
        } catch (IOException e) {
            throw EdkException.io("write a scratch file", e);
        }
    }

    private boolean convert(List<Member> members, Path all) throws IOException {
        Sql sql = new Sql(engine.dialect());
        QuickCsv first = members.get(0).file();
        CellSql.readBy(engine, (file, column, text) -> members.get(file).file().survey().read(column, text));
        List<String> values = new ArrayList<>(first.query().values(sql));
        values.add(0, "[" + Sql.list(members.stream().map(member -> sql.text(member.file().reading().member().orElseThrow())).toList()) + "][CAST(file_index AS BIGINT) + 1]");
        values.add("CAST(file_index AS BIGINT)");
        List<Field> fields = new ArrayList<>(first.reading().fields(first.reading().row()));
        fields.add(new Field(Table.PATH, Type.INTEGER));
        return first.reading().copy(values, fields, first.query().from(sql, members.stream().map(member -> member.file().body().path()).toList()), all).isPresent();
    }

    private void divide(List<Member> members, Path all, Path folder) throws IOException {
        QuickCsv first = members.get(0).file();
        Set<Long> totals = first.query().search() == Totals.Search.OFF ? Set.of() : new SumSearch(engine, all, first.reading().fields(first.reading().row())).findsIn(Table.PATH);
        Map<Long, Written> parts = engine.copyParts("SELECT *, file_row_number AS " + Table.POSITION + " FROM " + DuckDb.parquet(List.of(all)), folder);
        for (Map.Entry<Long, Written> part : parts.entrySet()) {
            Member member = members.get(part.getKey().intValue());
            Written rows = part.getValue();
            if (rows.files().size() == 1 && !totals.contains(part.getKey()) && member.file().confirms(rows.rows(), member.separators())) {
                Reading reading = member.file().reading();
                loaded.put(reading.member().orElseThrow(), new Loaded(rows, reading.noneRejected(), member.file().survey().notes()));
            }
        }
    }
}
