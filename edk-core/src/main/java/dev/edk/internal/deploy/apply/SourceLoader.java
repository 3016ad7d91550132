package dev.edk.internal.deploy.apply;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Location;
import dev.edk.diagnostic.Message;
import dev.edk.internal.deploy.observe.ExternalFiles;
import dev.edk.internal.deploy.observe.InputFile;
import dev.edk.internal.deploy.observe.Observer;
import dev.edk.internal.deploy.plan.Plan;
import dev.edk.internal.deploy.read.Engines;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.DuckDialect;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.Loaded;
import dev.edk.internal.format.Reading;
import dev.edk.internal.format.csv.SmallCsvFiles;
import dev.edk.internal.format.database.QueryDump;
import dev.edk.internal.format.folder.ExternalFolder;
import dev.edk.internal.format.json.ValueFile;
import dev.edk.internal.format.table.scan.TableLoad;
import dev.edk.internal.graph.ImmutableStreamDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.lower.Lowering;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.run.ProgramRun;
import dev.edk.internal.run.Streams;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.store.Lease;
import dev.edk.internal.store.ObjectCache;
import dev.edk.internal.store.ReadAhead;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Checks the files of sources, and copies them into a transaction unless they are read in place. */
final class SourceLoader {
    private final Workspace workspace;
    private final Transaction transaction;
    private final Engines engines;
    private final Observer observer;
    private final ProgramRun.Premises uniqueKeys;

    /** The bad rows of the files that were read, by source and origin. */
    private final Map<List<String>, Segment> rejected = new HashMap<>();

    SourceLoader(
            Workspace workspace,
            Transaction transaction,
            Engines engines,
            Observer observer,
            ProgramRun.Premises uniqueKeys) {
        this.workspace = workspace;
        this.transaction = transaction;
        this.engines = engines;
        this.observer = observer;
        this.uniqueKeys = uniqueKeys;
    }

    Storage load(Plan.Item item, List<InputFile> files) {
        StreamDefinition stream = item.definition();
        if (stream instanceof StreamDefinition.Writeable writeable) {
            Written rows = new ValueFile(writeable.type(), engines.local(), engines.scratchPath())
                    .of(writeable.initial().orElseThrow());
            return Storage.InFiles.computed(List.of(transaction.adopt(rows.files(), rows.rows())));
        }
        if (stream instanceof StreamDefinition.External external) {
            return external(external, item, files);
        }
        if (stream instanceof StreamDefinition.TableSource) {
            return new TableLoad(observer.tables().seen(stream.name()), workspace, transaction, engines::local)
                    .load(item.beforeAlike().map(StoredStream::storage));
        }
        if (stream instanceof StreamDefinition.RejectedRows) {
            var source = (StreamDefinition.FileSource)
                    observer.graph().stream(stream.reads().get(0));
            return Storage.InFiles.computed(eachFile(item, files, file -> badRows(source, file)));
        }
        if (stream instanceof StreamDefinition.Query query && query.cursor().isPresent()) {
            return Storage.InFiles.computed(eachFile(item, files, this::copy));
        }
        StreamDefinition.FileSource source =
                stream instanceof StreamDefinition.Query query ? query.dumped() : (StreamDefinition.FileSource) stream;
        Map<String, Segment> kept = kept(item, files);
        List<InputFile> changed =
                files.stream().filter(file -> !kept.containsKey(file.origin())).toList();
        ReadAhead ahead = new ReadAhead(
                changed.stream().flatMap(file -> file.object().stream()),
                () -> engines.local().checkCancelled());
        if (source.key().isEmpty() && source.options().rejectedShare().isEmpty()) {
            packs(source, changed).forEach(pack -> pack.inputs().forEach(input -> kept.put(input.origin(), pack)));
        }
        List<Segment> segments = eachFile(kept, files, file -> {
            file.object().ifPresent(ahead::reach);
            return read(source, file);
        });
        if (source.key().isPresent() && segments.size() > 1) {
            refuseSharedKeys(item.layout(), segments);
        }
        return Storage.InFiles.computed(segments);
    }

    /** By origin: a file keeps its stored segment if it is as it was, and so are any that share it. */
    private Map<String, Segment> kept(Plan.Item item, List<InputFile> files) {
        Map<String, String> contents = files.stream().collect(Collectors.toMap(InputFile::origin, InputFile::content));
        Map<String, Segment> kept = new HashMap<>();
        item.beforeAlike().filter(before -> before.storage() instanceof Storage.InFiles).stream()
                .flatMap(before -> before.segments().stream())
                .filter(segment -> segment.inputs().stream()
                                .allMatch(input -> input.content().equals(contents.get(input.origin())))
                        && (item.sound().isPresent()
                                || workspace.damage(segment.files()).isEmpty()))
                .forEach(segment -> segment.inputs().forEach(input -> kept.put(input.origin(), segment)));
        return kept;
    }

    private List<Segment> eachFile(Plan.Item item, List<InputFile> files, Function<InputFile, Segment> read) {
        return eachFile(kept(item, files), files, read);
    }

    private static List<Segment> eachFile(
            Map<String, Segment> kept, List<InputFile> files, Function<InputFile, Segment> read) {
        return files.stream()
                .flatMap(file -> Stream.of(
                                Optional.ofNullable(kept.get(file.origin())).orElseGet(() -> read.apply(file)))
                        .filter(segment -> segment.origin().equals(file.origin())))
                .toList();
    }

    /** Of small files. Objects come one by one, at the network's pace. */
    private List<Segment> packs(StreamDefinition.FileSource source, List<InputFile> files) {
        DuckDb engine = engines.local();
        Map<String, InputFile> local = new LinkedHashMap<>();
        files.stream().filter(file -> file.object().isEmpty()).forEach(file -> local.put(file.origin(), file));
        Function<SmallCsvFiles.Part, Segment.Input> input = part -> {
            InputFile file = requireNonNull(local.get(part.member()));
            observer.hashes().confirm(file);
            return new Segment.Input(file.origin(), file.content(), part.rows());
        };
        try (Lease none = ObjectCache.standard().lease(engine::checkCancelled)) {
            return SmallCsvFiles.load(
                            local.values().stream()
                                    .map(file -> observer.reading(source, file, none, engine, engines.scratchPath()))
                                    .toList(),
                            engine,
                            engines::scratchPath)
                    .stream()
                    .map(pack -> Segment.packing(
                            pack.parts().stream().map(input).toList(),
                            transaction.adopt(List.of(pack.file()), "parquet"),
                            messages(source, pack.parts().stream().flatMap(part -> part.notes().stream()))))
                    .toList();
        }
    }

    private List<Message> messages(StreamDefinition.FileSource source, Stream<Diagnostic> notes) {
        return notes.map(note -> new Message(
                        note.code() == Code.LOGGED ? Level.LOG : Level.WARNING,
                        observer.graph().secrets().mask(note).inStream(source.name())))
                .toList();
    }

    private Segment segment(InputFile file, Written rows, List<Message> messages) {
        return new Segment(
                file.origin(), file.content(), transaction.adopt(rows.files(), "parquet"), rows.rows(), messages);
    }

    /** For a file that is a segment already. A prepared deploy keeps its own, in case it is applied again. */
    private Segment copy(InputFile file) {
        DuckDb engine = engines.local();
        return segment(
                file,
                engine.write(
                        "SELECT * FROM "
                                + DuckDb.parquet(List.of(file.address().local().orElseThrow())),
                        engines.scratchPath()),
                List.of());
    }

    private Segment badRows(StreamDefinition.FileSource source, InputFile file) {
        List<String> key = List.of(source.name(), file.origin());
        if (!rejected.containsKey(key)) {
            read(source, file);
        }
        return requireNonNull(rejected.get(key));
    }

    private Segment read(StreamDefinition.FileSource source, InputFile file) {
        Loaded loaded;
        try (Lease lease = ObjectCache.standard().lease(engines.local()::checkCancelled)) {
            Reading reading = observer.reading(source, file, lease, engines.local(), engines.scratchPath());
            loaded = observer.graph().stream(source.name()) instanceof StreamDefinition.Query
                    ? reading.loadWithoutOptions(QueryDump.ADVICE)
                    : reading.load();
        } catch (EdkException e) {
            // Half a file looks like a bad file, but is not.
            observer.hashes().confirm(file);
            throw e.at(new Location(file.shown(), 0));
        }

        observer.hashes().confirm(file);
        loaded.rejected()
                .ifPresent(bad -> rejected.put(List.of(source.name(), file.origin()), segment(file, bad, List.of())));
        return segment(
                file,
                source.keyStep()
                        .map(step -> keyed(source, step, loaded.rows(), file))
                        .orElse(loaded.rows()),
                messages(source, loaded.notes().stream()));
    }

    private Written keyed(StreamDefinition.FileSource source, Step keyBy, Written rows, InputFile file) {
        Layout layout = Layout.positioned(source.positioned());
        Streams positioned = new Streams() {
            @Override
            public void scan(Engine engine, String view, String name) {
                engine.scan(view, new Table(rows.files(), layout.fields()));
            }

            @Override
            public long rows(String name) {
                return rows.rows();
            }
        };
        Lowering lowering = new Lowering(
                ImmutableStreamDefinition.Pipeline.of(source.name(), source.at(), source.name(), List.of(keyBy)),
                name -> layout,
                name -> Optional.empty(),
                Optional.empty(),
                DuckDialect.INSTANCE);
        try {
            return new ProgramRun(engines.local(), positioned, uniqueKeys, engines::scratchPath)
                    .run(lowering, Precautions.NONE, false)
                    .rows();
        } catch (EdkException e) {
            throw e.map(each -> new Diagnostic(
                    each.code(),
                    "In " + file.shown() + ", whose rows count from 0: " + each.message(),
                    each.location(),
                    each.help(),
                    each.details()));
        }
    }

    /** Each file's keys are known to be unique within it. */
    private void refuseSharedKeys(Layout layout, List<Segment> segments) {
        Map<String, String> origins = new LinkedHashMap<>();
        segments.forEach(segment ->
                segment.files().forEach(file -> origins.put(workspace.path(file).toString(), segment.origin())));
        engines.local()
                .scan("keyed", new Table(origins.keySet().stream().map(Path::of).toList(), layout.fields()));
        Sql sql = new Sql(DuckDialect.INSTANCE);
        Term key = layout.key(sql).orElseThrow();
        String shared = Sql.fill(
                "SELECT $0, min($2), max($2) FROM keyed GROUP BY $1 HAVING count(*) > 1 ORDER BY $1 LIMIT 1",
                new TextSql(sql).json(key),
                key,
                Table.PATH);
        engines.local().query(shared).forEach(row -> {
            String both =
                    Stream.of(row.get(1), row.get(2)).map(origins::get).sorted().collect(Collectors.joining(" and "));
            throw Code.DUPLICATE_KEY
                    .because("The key " + row.get(0) + " is in both " + both + ".")
                    .error();
        });
    }

    private Storage external(StreamDefinition.External stream, Plan.Item item, List<InputFile> files) {
        ExternalFolder folder = new ExternalFolder(stream, observer.base());
        ExternalFiles current = new ExternalFiles(workspace, stream, observer.base());
        Storage storage;
        try {
            ExternalFolder.Checked checked = folder.check(engines.local());
            storage = checked.obstacle()
                    .map(obstacle -> copies(folder, obstacle, item, files))
                    .orElseGet(() -> new Storage.External(
                            checked.rows(),
                            files.stream()
                                    .map(file -> new Segment(
                                            file.origin(),
                                            file.content(),
                                            List.of(),
                                            checked.rows() / files.size(),
                                            List.of()))
                                    .toList()));
        } catch (EdkException e) {
            // Half a file looks like a bad file, but is not.
            current.confirm(item.identity());
            throw e;
        }
        current.confirm(item.identity());
        return storage;
    }

    /** The file with the obstacle goes first, since it may be bad, and its segment says why the folder is copied. */
    private Storage copies(
            ExternalFolder folder, ExternalFolder.Obstacle obstacle, Plan.Item item, List<InputFile> files) {
        Message why = new Message(
                Level.LOG,
                Code.LOGGED
                        .because("The folder is copied into the workspace, not read in place, because this file "
                                + obstacle.reason() + ".")
                        .withHelp("docs/spark.md lists what is read in place.")
                        .at(new Location(folder.shown(obstacle.file()), 0))
                        .inStream(item.name()));
        List<InputFile> ordered = files.stream()
                .sorted(Comparator.comparing(file -> !file.origin().equals(obstacle.file())))
                .toList();
        return Storage.InFiles.computed(eachFile(
                        item,
                        ordered,
                        file -> segment(
                                file,
                                folder.copy(file.origin(), engines.local(), engines.scratchPath())
                                        .rows(),
                                List.of()))
                .stream()
                .map(copy -> new Segment(
                        copy.origin(),
                        copy.content(),
                        copy.files(),
                        copy.rows(),
                        copy.origin().equals(ordered.get(0).origin()) ? List.of(why) : List.of()))
                .sorted(Comparator.comparing(Segment::origin))
                .toList());
    }
}
