package dev.edk.deploy;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Location;
import dev.edk.internal.duckdb.DuckDialect;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.format.Loaded;
import dev.edk.internal.format.Reading;
import dev.edk.internal.format.json.ValueFile;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.ImmutableStreamDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.step.Level;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.lower.Lowering;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.run.PartialResults;
import dev.edk.internal.run.ProgramRun;
import dev.edk.internal.run.Retries;
import dev.edk.internal.run.Streams;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Figure;
import dev.edk.internal.workspace.record.Message;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.Segment;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Computes the streams of a plan into a transaction's files. */
final class Builder {
    private final Workspace workspace;
    private final Transaction change;
    private final Engines engines;
    private final Graph graph;
    private final Path base;
    private final Optional<FileHashes> hashes;
    private final Options options;
    private final UniqueKeyNotes uniqueKeys;
    private final Map<String, StoredStream> built = new LinkedHashMap<>();
    private final Map<String, Segment> rejected = new HashMap<>();
    private List<Message> lastMessages = List.of();

    private record Result(
            List<Segment> segments, List<Segment> partials, List<Figure> figures, List<Message> messages) {
        Result(List<Segment> segments) {
            this(segments, List.of(), List.of(), List.of());
        }
    }

    Builder(
            Workspace workspace,
            Transaction change,
            Engines engines,
            Graph graph,
            Path base,
            Optional<FileHashes> hashes,
            Options options) {
        this.options = options;
        uniqueKeys = new UniqueKeyNotes(workspace, name -> requireNonNull(built.get(name)));
        this.workspace = workspace;
        this.change = change;
        this.engines = engines;
        this.graph = graph;
        this.base = base;
        this.hashes = hashes;
    }

    Catalog catalog() {
        return new Catalog(workspace, name -> requireNonNull(built.get(name)), () -> graph, base, engines::local);
    }

    List<StoredStream> streams() {
        return List.copyOf(built.values());
    }

    void saveNotes() {
        uniqueKeys.save(change, streams());
    }

    /** What the stream that was built last reported, even if it then failed. */
    List<Message> lastMessages() {
        return lastMessages;
    }

    StoredStream build(Plan.Item item) {
        Instant started = Instant.now();
        lastMessages = List.of();
        StoredStream stream = item.ready().orElseGet(() -> {
            Result result = item.definition().accept(new Work(item));
            return new StoredStream(
                    item.name(),
                    item.layout(),
                    item.identity(),
                    result.segments(),
                    result.partials(),
                    false,
                    List.of(),
                    run(started, result.figures(), result.messages()));
        });
        built.put(item.name(), stream);
        return stream;
    }

    static Run run(Instant started, List<Figure> figures, List<Message> messages) {
        return new Run(
                started.truncatedTo(ChronoUnit.SECONDS).toString(),
                Duration.between(started, Instant.now()).toMillis(),
                figures,
                messages);
    }

    static Segment whole(Transaction change, Written written) {
        return new Segment("", "", change.adopt(written.files(), "parquet"), written.rows(), List.of());
    }

    private final class Work implements StreamDefinition.Visitor<Result> {
        private final Plan.Item item;

        Work(Plan.Item item) {
            this.item = item;
        }

        @Override
        public Result writeable(StreamDefinition.Writeable stream) {
            return new Result(List.of(whole(
                    change,
                    ValueFile.write(
                            stream.type(),
                            ValueFile.of(stream.type(), stream.initial().orElseThrow()),
                            engines.local(),
                            change.scratchPath()))));
        }

        @Override
        public Result fileSource(StreamDefinition.FileSource stream) {
            Result result = perFile(input -> read(stream, input));
            if (stream.key().isPresent() && result.segments().size() > 1) {
                refuseSharedKeys(result.segments());
            }
            return result;
        }

        /** Each file's keys are known to be unique within it. */
        private void refuseSharedKeys(List<Segment> segments) {
            Map<String, String> origins = new LinkedHashMap<>();
            segments.forEach(segment -> segment.files()
                    .forEach(file -> origins.put(workspace.path(file).toString(), segment.origin())));
            engines.local()
                    .scan(
                            "keyed",
                            new Table(
                                    origins.keySet().stream().map(Path::of).toList(),
                                    item.layout().fields()));
            Sql sql = new Sql(DuckDialect.INSTANCE);
            Term key = item.layout().key(sql).orElseThrow();
            engines.local()
                    .query(Sql.fill(
                            "SELECT $0, min($2), max($2) FROM keyed GROUP BY $1 HAVING count(*) > 1 ORDER BY $1 LIMIT 1",
                            new TextSql(sql).json(key),
                            key,
                            Table.PATH))
                    .forEach(row -> {
                        throw Code.DUPLICATE_KEY
                                .because("The key " + row.get(0) + " is in both "
                                        + Stream.of(row.get(1), row.get(2))
                                                .map(origins::get)
                                                .sorted()
                                                .collect(Collectors.joining(" and "))
                                        + ".")
                                .error();
                    });
        }

        @Override
        public Result query(StreamDefinition.Query stream) {
            return fileSource(stream.dumped());
        }

        @Override
        public Result rejectedRows(StreamDefinition.RejectedRows stream) {
            var source =
                    (StreamDefinition.FileSource) graph.stream(stream.reads().get(0));
            return perFile(input -> {
                if (!rejected.containsKey(source.name() + "/" + input.origin())) {
                    read(source, input);
                }
                return requireNonNull(rejected.get(source.name() + "/" + input.origin()));
            });
        }

        /** A file that is as it was keeps its stored segment. */
        private Result perFile(Function<Plan.Input, Segment> read) {
            Map<String, Segment> stored = item
                    .before()
                    .filter(before -> before.identity()
                            .definition()
                            .equals(item.identity().definition()))
                    .stream()
                    .flatMap(before -> before.segments().stream())
                    .collect(Collectors.toMap(Segment::origin, segment -> segment));
            return new Result(item.inputs().stream()
                    .map(input -> Optional.ofNullable(stored.get(input.origin()))
                            .filter(segment -> segment.content().equals(input.content())
                                    && workspace.damage(segment.files()).isEmpty())
                            .orElseGet(() -> read.apply(input)))
                    .toList());
        }

        private Segment read(StreamDefinition.FileSource source, Plan.Input input) {
            Loaded loaded;
            try {
                Reading reading = new Reading(
                        engines.local(),
                        input.path(),
                        input.shown(),
                        source.glob().map(glob -> input.origin()),
                        source.row(),
                        source.options(),
                        change.scratchPath());
                loaded = graph.stream(source.name()) instanceof StreamDefinition.Query
                        ? reading.loadWithoutOptions(
                                "Convert the value in the query's SQL, or declare the column a String and parse it in a pipeline.")
                        : reading.load();
            } catch (EdkException e) {
                // Half a file looks like a bad file, but is not.
                hashes.orElseThrow().confirm(input.path(), input.shown(), input.content());
                throw e.at(new Location(input.shown(), 0));
            }
            hashes.orElseThrow().confirm(input.path(), input.shown(), input.content());
            loaded.rejected()
                    .ifPresent(bad -> rejected.put(
                            source.name() + "/" + input.origin(),
                            new Segment(
                                    input.origin(),
                                    input.content(),
                                    change.adopt(bad.files(), "parquet"),
                                    bad.rows(),
                                    List.of())));
            Written rows = source.keyStep()
                    .map(step -> keyed(source, step, loaded.rows(), input))
                    .orElse(loaded.rows());
            return new Segment(
                    input.origin(),
                    input.content(),
                    change.adopt(rows.files(), "parquet"),
                    rows.rows(),
                    loaded.notes().stream()
                            .map(note -> new Message(
                                    note.code() == Code.LOGGED ? Level.LOG : Level.WARNING,
                                    note.inStream(source.name())))
                            .toList());
        }

        private Written keyed(StreamDefinition.FileSource source, Step keyBy, Written rows, Plan.Input input) {
            Layout layout = Layout.positioned(source.positioned());
            Streams file = new Streams() {
                @Override
                public void scan(Engine engine, String view, String name) {
                    engine.scan(view, new Table(rows.files(), layout.fields()));
                }

                @Override
                public long rows(String name) {
                    return rows.rows();
                }
            };
            try {
                return new ProgramRun(engines.local(), file, uniqueKeys, change::scratchPath)
                        .run(
                                new Lowering(
                                        ImmutableStreamDefinition.Pipeline.of(
                                                "Pipeline." + source.shortName(),
                                                source.at(),
                                                source.name(),
                                                List.of(keyBy)),
                                        name -> layout,
                                        name -> Optional.empty(),
                                        Optional.empty(),
                                        DuckDialect.INSTANCE),
                                Precautions.NONE,
                                false,
                                Optional.empty())
                        .written();
            } catch (EdkException e) {
                throw e.map(each -> new Diagnostic(
                        each.code(),
                        "In " + input.shown() + ", whose rows count from 0: " + each.message(),
                        each.location(),
                        each.help(),
                        each.details()));
            }
        }

        @Override
        public Result external(StreamDefinition.External stream) {
            return new Result(new ExternalSource(workspace, stream, base).build(item, engines.local(), change));
        }

        @Override
        public Result pipeline(StreamDefinition.Pipeline stream) {
            Probe.check(stream);
            Engine engine = engines.computing();
            ProgramRun run = new ProgramRun(engine, catalog(), uniqueKeys, change::scratchPath);
            try {
                ProgramRun.Outcome outcome = run.run(
                        Lowering.of(stream, graph, engine.dialect()),
                        options.careful()
                                ? Precautions.ALL
                                : Retries.learnedFrom(item.before()
                                        .filter(before -> before.identity()
                                                .definition()
                                                .equals(item.identity().definition()))
                                        .map(before -> before.run().figures())
                                        .orElse(List.of())),
                        options.audit() || stream.runsCode(),
                        item.refresh()
                                .map(refresh -> new PartialResults(
                                        refresh.wanted(),
                                        refresh.stored(),
                                        requireNonNull(built.get(stream.input())),
                                        Refresh.firstHalf(stream).size(),
                                        workspace,
                                        change)));
                stream.reads().stream()
                        .map(built::get)
                        .filter(input -> input.files().isEmpty())
                        .forEach(catalog()::unchangedExternal);
                return new Result(
                        List.of(whole(change, outcome.written())),
                        outcome.partials(),
                        outcome.figures(),
                        named(outcome.messages()));
            } finally {
                lastMessages = named(run.messages());
            }
        }

        private List<Message> named(List<Message> messages) {
            return messages.stream()
                    .map(message ->
                            new Message(message.level(), message.diagnostic().inStream(item.name())))
                    .toList();
        }
    }
}
