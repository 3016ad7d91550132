package dev.edk.internal.source.table;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.engine.QueryFailure;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.parquet.ParquetSchema;
import dev.edk.internal.source.Loading;
import dev.edk.internal.source.ParquetInPlace;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.store.StoredObject;
import dev.edk.internal.table.TableFile;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;

/**
 * Checks the data files of a snapshot that a workspace has not seen, and gives each a segment. The segment of a file that is read in
 * place holds the positions of its deleted rows, and that of any other holds its copy.
 */
public final class TableLoad {
    /** So many footers are fetched and read at a time. */
    private static final int BATCH = 256;

    private final DeclaredTable table;
    private final Loading at;
    private final SortedMap<String, String> contents;
    private final SortedMap<String, Segment> segments = new TreeMap<>();
    private final Map<TableFiles.Form, Integer> forms = new LinkedHashMap<>();
    private final Map<String, TableFiles.Entry> entries = new TreeMap<>();

    TableLoad(DeclaredTable table, Loading at) {
        this.table = table;
        this.at = at;
        contents = table.hashes();
    }

    Storage load() {
        if (at.before().map(StoredStream::storage).orElse(null) instanceof Storage.InTable earlier
                && at.workspace().data().damage(List.of(earlier.files())).isEmpty()) {
            keep(earlier);
        }
        List<TableFile> unseen = table.files().values().stream()
                .filter(file -> !segments.containsKey(file.origin()))
                .toList();
        for (int start = 0; start < unseen.size(); start += BATCH) {
            check(unseen.subList(start, Math.min(start + BATCH, unseen.size())));
        }
        return new Storage.InTable(
                List.copyOf(segments.values()),
                at.transaction().store(new TableFiles(List.copyOf(forms.keySet()), entries).bytes(), "json"));
    }

    private void keep(Storage.InTable earlier) {
        TableFiles known = TableFiles.read(at.workspace().data().path(earlier.files()));
        for (Segment segment : earlier.segments()) {
            if (segment.content().equals(contents.get(segment.origin()))
                    && at.workspace().data().damage(segment.files()).isEmpty()) {
                segments.put(segment.origin(), segment);
                TableFiles.Entry entry = known.files().get(segment.origin());
                if (entry != null) {
                    enter(segment.origin(), entry.object(), known.forms().get(entry.form()), entry.constants());
                }
            }
        }
    }

    private void enter(String origin, StoredObject object, TableFiles.Form form, Map<String, String> constants) {
        int index = forms.computeIfAbsent(form, same -> forms.size());
        entries.put(origin, new TableFiles.Entry(object.address().text(), object.size(), index, constants));
    }

    private void check(List<TableFile> files) {
        try (Lease lease = ObjectCache.standard().lease()) {
            List<Path> footers = footers(files, lease);
            List<ParquetSchema> schemas = ParquetSchema.of(
                    at.engine(),
                    footers,
                    path -> table.shown(files.get(footers.indexOf(path)).origin()));
            List<DataFileReading> readings = new ArrayList<>();
            Map<ParquetInPlace, List<Path>> alike = new HashMap<>();
            for (int i = 0; i < files.size(); i++) {
                TableFile file = files.get(i);
                ParquetSchema schema = schemas.get(i);
                DataFileReading reading = locatingErrorsIn(file, () -> new DataFileReading(table, file, schema));
                readings.add(reading);
                if (reading.inPlace()) {
                    alike.computeIfAbsent(reading.columns(), columns -> new ArrayList<>())
                            .add(footers.get(i));
                }
            }
            Map<Path, String> doubts = new HashMap<>();
            alike.forEach((columns, paths) -> doubts.putAll(columns.filesToCheck(at.engine(), paths)));
            Map<Path, Long> rows = ParquetInPlace.rowCounts(at.engine(), footers);
            for (int i = 0; i < files.size(); i++) {
                Path footer = footers.get(i).toAbsolutePath();
                DataFileReading reading = readings.get(i);
                Optional<String> doubt = Optional.ofNullable(doubts.get(footer));
                Segment segment = locatingErrorsIn(
                        reading.file(), () -> segment(reading, requireNonNull(rows.get(footer)), doubt));
                segments.put(reading.file().origin(), segment);
            }
        }
    }

    private static List<Path> footers(List<TableFile> files, Lease lease) {
        Map<String, StoredObject> remote = new HashMap<>();
        files.stream()
                .map(TableFile::object)
                .filter(object -> object.address().isRemote())
                .forEach(object -> remote.put(object.fingerprint(), object));
        Path fetched = remote.isEmpty() ? Path.of("") : lease.footers(remote);
        return files.stream()
                .map(file -> TableFiles.present(file.object()))
                .map(object -> object.address().local().orElseGet(() -> fetched.resolve(object.fingerprint())))
                .toList();
    }

    private <T> T locatingErrorsIn(TableFile file, Supplier<T> work) {
        String shown = table.shown(file.origin());
        try {
            return work.get();
        } catch (QueryFailure e) {
            throw ParquetSchema.damaged(e, shown);
        } catch (EdkException e) {
            throw e.at(new Location(shown, 0));
        }
    }

    /** A file's values are read only if its statistics leave a doubt, and those of deleted rows never count. */
    private Segment segment(DataFileReading reading, long rows, Optional<String> doubt) {
        TableFile file = reading.file();
        ParquetSchema schema = reading.columns().stored();
        try (Lease lease = ObjectCache.standard().lease()) {
            Optional<Written> deleted =
                    new DeletedRows(at.engine(), lease, table, file, schema).write(rows, at.scratchPath());
            Predicate<String> occurs = condition -> {
                String kept = DeletedRows.without(deleted, schema, lease.file(file.object()));
                return ParquetInPlace.anyRowMatches(at.engine(), kept, condition, table.shown(file.origin()));
            };
            if (reading.inPlace() && doubt.filter(occurs).isEmpty()) {
                enter(file.origin(), file.object(), reading.form(), reading.constants());
                return segment(
                        file,
                        deleted.map(Written::files).orElse(List.of()),
                        rows - deleted.map(Written::rows).orElse(0L));
            }
            Written copy = reading.copy(at.engine(), lease.file(file.object()), deleted, at.scratchPath());
            return segment(file, copy.files(), copy.rows());
        }
    }

    private Segment segment(TableFile file, List<Path> own, long rows) {
        return new Segment(
                file.origin(),
                requireNonNull(contents.get(file.origin())),
                at.transaction().adopt(own, "parquet"),
                rows,
                List.of());
    }
}
