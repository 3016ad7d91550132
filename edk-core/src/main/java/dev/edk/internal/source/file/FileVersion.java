package dev.edk.internal.source.file;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.DuplicateKey;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.FileFormats;
import dev.edk.internal.format.csv.SmallCsvFiles;
import dev.edk.internal.format.intake.Loaded;
import dev.edk.internal.format.intake.Reading;
import dev.edk.internal.format.text.ImmutableReadOptions;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.source.AbsentColumns;
import dev.edk.internal.source.InputFile;
import dev.edk.internal.source.Loading;
import dev.edk.internal.source.Observation;
import dev.edk.internal.source.SourceVersion;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.store.Address;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.store.ReadAhead;
import dev.edk.internal.text.Text;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The files of a source as they were listed and hashed, and their copying into the workspace. */
final class FileVersion implements SourceVersion {
    private static final long LEAST_EARLY_BYTES = 1 << 18;
    private static final long MOST_EARLY_BYTES = 16 << 20;
    private static final int LEAST_EARLY_FILES = 4;
    private static final int MOST_NAMED = 50;

    final CopiedFiles source;
    final Observation at;
    final List<InputFile> files;

    /** What was read of files ahead of their turn, by origin. */
    private final Map<String, Loaded> early = new HashMap<>();

    /** The bad rows of the files that were read, by origin. */
    private final Map<String, Segment> rejected = new HashMap<>();

    private final AbsentColumns absent = new AbsentColumns();

    FileVersion(CopiedFiles source, Observation at) {
        this.source = source;
        this.at = at;
        files = at.hashes().of(source.path(), source.list(at.base()));
    }

    @Override
    public Map<String, String> contents() {
        return InputFile.contents(files);
    }

    @Override
    public Storage storeChange(Loading loading) {
        List<Segment> segments = segments(loading, files, loading.unchanged(files));
        if (source.key().isPresent() && segments.size() > 1) {
            refuseSharedKeys(loading, segments);
        }
        return Storage.InFiles.computed(segments);
    }

    /** A file's name in messages. */
    String shown(String origin) {
        return Address.isRemote(source.path())
                ? Address.of(at.base(), source.path()).resolve(origin).text()
                : Path.of(source.path(), origin).toString();
    }

    /** Whether a stream holds copies of this folder's files, by whatever definition. */
    boolean loaded(StoredStream stored) {
        return stored.storage() instanceof Storage.InFiles
                && source.glob().isPresent()
                && stored.inputs()
                        .allMatch(input -> !input.origin().isEmpty()
                                && stored.identity().inputs().containsKey(shown(input.origin())));
    }

    /** Names the files that have left the same folder. One that was only renamed has not. */
    @Override
    public List<Diagnostic> warnings() {
        Set<String> present = files.stream()
                .flatMap(file -> Stream.of(file.origin(), file.content()))
                .collect(Collectors.toSet());
        List<Segment.Input> gone = at.stored(source).filter(this::loaded).stream()
                .flatMap(StoredStream::inputs)
                .filter(input ->
                        input.rows() > 0 && !present.contains(input.origin()) && !present.contains(input.content()))
                .toList();
        Stream<Diagnostic> named = gone.stream()
                .limit(MOST_NAMED)
                .map(input -> Code.FILE_GONE
                        .because(shown(input.origin()) + " is gone, and with it " + Text.count(input.rows(), "row")
                                + ".")
                        .withDetail("gone", shown(input.origin()))
                        .withDetail("rows", input.rows()));
        Stream<Diagnostic> others = Stream.of(gone.size() - MOST_NAMED)
                .filter(more -> more > 0)
                .map(more -> Code.FILE_GONE.because("So are " + Text.count(more, "more file") + ", with "
                        + Text.count(
                                gone.stream()
                                        .skip(MOST_NAMED)
                                        .mapToLong(Segment.Input::rows)
                                        .sum(),
                                "row") + "."));
        return Stream.concat(named, others).toList();
    }

    /** The segments of some files. Those that are not among the {@code stored}, by their origins, are read. */
    List<Segment> segments(Loading loading, List<InputFile> files, Map<String, Segment> stored) {
        Map<String, Segment> kept = new HashMap<>(stored);
        List<InputFile> changed =
                files.stream().filter(file -> !kept.containsKey(file.origin())).toList();
        ReadAhead ahead = new ReadAhead(
                changed.stream().flatMap(file -> file.object().stream()),
                () -> loading.engine().checkCancelled());
        if (source.key().isEmpty()
                && source.options().rejectedShare().isEmpty()
                && source.options().forms().isEmpty()) {
            packs(loading, changed).forEach(pack -> pack.inputs().forEach(input -> kept.put(input.origin(), pack)));
        }
        readEarly(
                loading,
                changed.stream()
                        .filter(file -> !kept.containsKey(file.origin()))
                        .toList());
        List<Segment> segments = Loading.eachFile(kept, files, file -> {
            file.object().ifPresent(ahead::prefetch);
            return read(loading, file);
        });
        loading.notes().accept(Loading.messages(source, at.graph(), absent.notes(source, loading.before())));
        return segments;
    }

    Segment rejectedOf(Loading loading, InputFile file) {
        if (!rejected.containsKey(file.origin())) {
            read(loading, file);
        }
        return requireNonNull(rejected.get(file.origin()));
    }

    /** How one of the files is read into a scratch folder. */
    Reading reading(InputFile file, Lease lease, DuckDb engine, Path folder) {
        Optional<String> member = source.glob().map(glob -> file.origin());
        return new Reading(
                engine,
                file.path(lease),
                file.shown(),
                member,
                source.row(),
                ImmutableReadOptions.copyOf(source.options()).withHistories(source.histories()),
                folder);
    }

    /** Reads small local files several at a time. Objects of a store are read one by one, as they arrive. */
    private List<Segment> packs(Loading loading, List<InputFile> changed) {
        DuckDb engine = loading.engine();
        Map<String, InputFile> local = new LinkedHashMap<>();
        changed.stream().filter(file -> file.object().isEmpty()).forEach(file -> local.put(file.origin(), file));
        Function<SmallCsvFiles.Part, Segment.Input> input = part -> {
            InputFile file = requireNonNull(local.get(part.member()));
            at.hashes().confirm(file);
            absent.add(file.shown(), List.of());
            return new Segment.Input(file.origin(), file.content(), part.rows());
        };
        try (Lease none = ObjectCache.standard().lease(engine::checkCancelled)) {
            List<Reading> readings = local.values().stream()
                    .map(file -> reading(file, none, engine, loading.scratchPath()))
                    .toList();
            return SmallCsvFiles.load(readings, engine, loading::scratchPath).stream()
                    .map(pack -> Segment.packing(
                            pack.parts().stream().map(input).toList(),
                            loading.transaction().adopt(List.of(pack.file()), "parquet"),
                            Loading.messages(
                                    source, at.graph(), pack.parts().stream().flatMap(part -> part.notes().stream()))))
                    .toList();
        }
    }

    /** One file of moderate size keeps only one core busy, so several are read side by side. One that fails is read again in its turn. */
    private void readEarly(Loading loading, List<InputFile> changed) {
        Map<String, Function<DuckDb, Loaded>> work = new LinkedHashMap<>();
        changed.stream()
                .filter(file -> file.address()
                        .local()
                        .map(path -> path.toFile().length())
                        .filter(bytes -> bytes >= LEAST_EARLY_BYTES && bytes <= MOST_EARLY_BYTES)
                        .isPresent())
                .forEach(file -> work.put(file.origin(), engine -> load(loading, file, engine)));
        if (work.size() >= LEAST_EARLY_FILES) {
            early.putAll(loading.workers().attempt(work));
        }
    }

    private Loaded load(Loading loading, InputFile file, DuckDb engine) {
        try (Lease lease = ObjectCache.standard().lease(engine::checkCancelled)) {
            return FileFormats.load(reading(file, lease, engine, loading.scratchPath()));
        }
    }

    private Segment read(Loading loading, InputFile file) {
        Loaded loaded;
        try {
            loaded = Optional.ofNullable(early.remove(file.origin()))
                    .orElseGet(() -> load(loading, file, loading.engine()));
        } catch (EdkException e) {
            // A file that is still being written looks damaged. If it has changed, report that instead.
            at.hashes().confirm(file);
            throw e.at(new Location(file.shown(), 0));
        }
        at.hashes().confirm(file);
        loaded.rejected().ifPresent(bad -> rejected.put(file.origin(), loading.segment(file, bad, List.of())));
        return loading.segment(
                file,
                source.keyStep()
                        .map(step -> keyed(loading, step, loaded.rows(), file))
                        .orElse(loaded.rows()),
                Loading.messages(
                        source,
                        at.graph(),
                        (loaded.rows().rows() == 0 ? loaded.notes() : absent.add(file.shown(), loaded.notes()))
                                .stream()));
    }

    private Written keyed(Loading loading, Step keyBy, Written rows, InputFile file) {
        try {
            return loading.steps().run(keyBy, Layout.positioned(source.positioned()), rows);
        } catch (EdkException e) {
            throw e.map(
                    each -> each.withMessage("In " + file.shown() + ", whose rows count from 0: " + each.message()));
        }
    }

    static void refuseSharedKeys(Loading loading, List<Segment> segments) {
        // All at once, since a bucket's are downloaded side by side.
        List<Path> paths = loading.workspace().data().pathsOf(segments);
        Map<String, String> origins = new HashMap<>();
        segments.forEach(segment -> loading.workspace()
                .data()
                .pathsOf(List.of(segment))
                .forEach(path -> origins.put(
                        path.toString(), segment.packed().size() > 1 ? "a file that is gone" : segment.origin())));
        DuckDb engine = loading.engine();
        Layout layout = loading.layout();
        engine.scan("keyed", new Table(paths, layout.fields()));
        DuplicateKey.first(engine, "keyed", layout, "min(" + Table.PATH + ")", "max(" + Table.PATH + ")")
                .ifPresent(duplicate -> {
                    String both = duplicate.summaries().stream()
                            .map(origins::get)
                            .sorted()
                            .collect(Collectors.joining(" and "));
                    throw Code.DUPLICATE_KEY.error("The key " + duplicate.json() + " is in both " + both + ".");
                });
    }
}
