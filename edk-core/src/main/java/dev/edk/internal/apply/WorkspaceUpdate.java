package dev.edk.internal.apply;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.edk.deploy.Batch;
import dev.edk.deploy.ImmutableOptions;
import dev.edk.deploy.Options;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Category;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.engine.Written;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.observe.Facts;
import dev.edk.internal.observe.Observer;
import dev.edk.internal.plan.Plan;
import dev.edk.internal.plan.Planner;
import dev.edk.internal.plan.Selection;
import dev.edk.internal.publish.Publisher;
import dev.edk.internal.read.Catalog;
import dev.edk.internal.read.Engines;
import dev.edk.internal.sink.Publications;
import dev.edk.internal.source.Source;
import dev.edk.internal.source.writeable.Feed;
import dev.edk.internal.source.writeable.ValueFile;
import dev.edk.internal.source.writeable.WriteableSource;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.sql.Quoting;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.template.TemplateJson;
import dev.edk.internal.text.Text;
import dev.edk.internal.value.Lists;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Patience;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.DataFile;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Collectors;

/** One deploy, batch, {@code stream set}, reset or rollback, in one transaction: observe, plan, run, commit and publish. */
public final class WorkspaceUpdate {
    private final Workspace workspace;
    private final EmbeddedEngine engine;
    private final Options options;
    private final Transaction transaction;
    private final Engines engines;

    private final Map<String, Long> positions = new TreeMap<>();

    private WorkspaceUpdate(Transaction transaction, Engines engines, EmbeddedEngine engine, Options options) {
        this.workspace = transaction.workspace();
        this.transaction = transaction;
        this.engines = engines;
        this.engine = engine;
        this.options = options;
        positions.putAll(transaction.head().positions());
    }

    /** The work is done again from the start whenever another writer commits first. */
    public static Report run(
            Workspace workspace, EmbeddedEngine engine, Options options, Function<WorkspaceUpdate, Report> work) {
        Engines.dialect(engine.settings());
        Patience patience = new Patience(
                engine.settings().lockTimeout(), options.cancellation()::check, options.listener()::waiting);
        return workspace.change(patience, transaction -> {
            try (Engines engines = Engines.ofWriter(engine, transaction, options)) {
                return work.apply(new WorkspaceUpdate(transaction, engines, engine, options));
            }
        });
    }

    Workspace workspace() {
        return workspace;
    }

    /** All but a batch look for damaged files first. */
    void survey() {
        workspace.data().survey(head().files());
    }

    Commit head() {
        return transaction.head();
    }

    private Observer observer(Graph graph, Path base) {
        return new Observer(workspace, graph, base, engine, transaction::scratchPath, options);
    }

    public Report deploy(Graph graph, Path base) {
        ProvenanceGuard.check(workspace, head(), base, options);
        survey();
        Observer observer = observer(graph, base);
        Selection selection = Selection.of(graph, options.select(), options.discard());
        return deploy(observer, observer.observe(head(), selection::observes), selection, due -> {});
    }

    /** {@code approval} sees the sinks that are due before any work is done, and may refuse them. */
    Report deploy(Observer observer, Facts facts, Selection selection, Consumer<List<Publications.Target>> approval) {
        byte[] text = new TemplateJson(observer.graph(), ".").text().getBytes(UTF_8);
        String hash = HexFormat.of().formatHex(Sha256.digest().digest(text));
        DataFile file = head().template()
                .filter(old -> old.hash().equals(hash)
                        && workspace.data().damage(List.of(old.file())).isEmpty())
                .map(Commit.Deployed::file)
                .orElseGet(() -> transaction.store(text, "json"));
        Commit.Deployed template = new Commit.Deployed(
                file, hash, observer.base().toString(), options.provenance().ifKnown());
        return committing(options).apply("deploy", template, observer, new PlanCommit.Steps() {
            @Override
            public Plan plan(Set<String> failed) {
                return Planner.plan(
                        observer.graph(),
                        facts,
                        Map.of(),
                        options.discard(),
                        selection.without(observer.graph(), failed));
            }

            @Override
            public boolean dated(String stream) {
                return selection.has(stream);
            }

            @Override
            public void approve(List<Publications.Target> due) {
                approval.accept(due);
            }

            @Override
            public void finish(List<StoredStream> streams) {
                observer.hashes().save(transaction);
            }
        });
    }

    private PlanCommit committing(Options chosen) {
        return new PlanCommit(workspace, transaction, engines, chosen, positions);
    }

    /** Only a deploy can keep going. */
    private PlanCommit committingWhole() {
        return committing(ImmutableOptions.copyOf(options).withKeepGoing(false));
    }

    public Report set(String name, Path file) {
        StreamDefinition stream = TemplateJson.graphOf(workspace, head()).stream(
                head().stream(name).name());
        return set(
                name,
                values -> values.of(
                        file,
                        stream instanceof WriteableSource source
                                ? source.readOptions()
                                : LoadedVersions.options(stream)));
    }

    /** {@code writer} writes the value. One that the stream has already keeps its identity. */
    public Report set(String name, Function<ValueFile, Written> writer) {
        Instant started = Instant.now();
        survey();
        StoredStream old = head().stream(name);
        Graph graph = TemplateJson.graphOf(workspace, head());
        boolean versions = graph.stream(name).keepsVersions();
        Layout layout = Layout.computed(graph.type((versions ? current(name) : writeable(name)).name()));
        Written written;
        try {
            written = writer.apply(new ValueFile(layout.type(), engines.local(), transaction.scratchPath()));
        } catch (EdkException e) {
            throw e.map(each -> each.inStream(name));
        }
        String hash = Sha256.of(written.files().get(0));
        Identity identity = Identity.of(
                graph.stream(name).meaning(graph),
                versions ? Map.of(Planner.HISTORY, hash) : WriteableSource.contents(hash));
        Storage rows = new Storage.InFiles(
                versions ? Storage.Content.HISTORY : Storage.Content.WRITTEN,
                List.of(transaction.adopt(written.files(), written.rows())));
        StoredStream value = new StoredStream(name, layout, identity, rows, Run.since(started, List.of(), List.of()));
        if (versions) {
            LoadedVersions loaded = new LoadedVersions(workspace, engines.local(), value);
            loaded.refuseOddEnds(options.now().orElse(started));
            Optional<StoredStream> held =
                    old.history().filter(any -> !options.discard().contains(name));
            return recompute(
                    "set " + name,
                    Map.of(name, value),
                    Set.of(),
                    true,
                    streams -> held.ifPresent(before -> loaded.refuseLoss(before, streams)));
        }
        if (sameRows(old, value)) {
            value = old.written() ? old : value.as(name, old.layout(), old.identity());
        }
        return recompute("set " + name, Map.of(name, value), Set.of());
    }

    private boolean sameRows(StoredStream old, StoredStream value) {
        if (!old.type().whole().equals(value.type().whole())
                || !old.rows().equals(value.rows())
                || workspace.data().damage(old.files()).isPresent()) {
            return false;
        }
        DuckDb engine = engines.local();
        StoredRows rows = new StoredRows(workspace, engine);
        rows.scan("rows_before", old);
        rows.scan("rows_after", value);
        String columns = Sql.list(old.layout().fields(), field -> Quoting.STANDARD.name(field.name()));
        return engine.count(Sql.fill("(SELECT $0 FROM rows_before EXCEPT SELECT $0 FROM rows_after)", columns)) == 0;
    }

    /** A batch that has counted already writes nothing, but still publishes the sinks that are behind. */
    public Report write(Batch batch) {
        Map<String, List<Feed.Edit>> edits = new LinkedHashMap<>();
        for (Batch.Edit edit : batch.edits()) {
            edits.computeIfAbsent(writeable(edit.stream()).name(), name -> new ArrayList<>())
                    .add(new Feed.Edit(Feed.Verb.valueOf(edit.verb().name()), edit.file(), edit.type(), edit.values()));
        }
        String reason = "write" + (edits.isEmpty() ? "" : " " + String.join(", ", edits.keySet()));
        Optional<Batch.Origin> origin = batch.origin();
        Optional<Long> last = origin.map(from -> positions.get(from.producer()));
        if (last.isPresent() && last.get() >= origin.get().sequence()) {
            Report report = recompute(reason, Map.of(), Set.of(), false, streams -> {});
            Diagnostic note = Code.LOGGED.because("Batch " + origin.get().sequence() + " of "
                    + Text.quote(origin.get().producer()) + " was passed over: that producer is at " + last.get()
                    + " already.");
            return new Report(
                    report.streams(),
                    report.published(),
                    Lists.append(report.messages(), new Message(Level.LOG, note)));
        }
        origin.ifPresent(from -> positions.put(from.producer(), from.sequence()));
        Map<String, StoredStream> written = new HashMap<>();
        edits.forEach((name, own) -> written.put(name, edited(name, own)));
        try {
            return recompute(reason, written, Set.of());
        } catch (EdkException e) {
            throw e.map(problem -> withFirstNumbers(problem, edits.keySet()));
        }
    }

    /** Lets a producer find a failing row among those that it gave. */
    private Diagnostic withFirstNumbers(Diagnostic problem, Set<String> feeds) {
        for (String feed : problem.code().category() == Category.DATA ? feeds : Set.<String>of()) {
            Optional<String> first = Feed.notedNumber(head().stream(feed));
            if (first.isPresent()) {
                problem = problem.withHelp((problem.help() + " This batch's rows of " + feed + " are numbered from "
                                        + first.get() + ".")
                                .strip())
                        .withDetail("first of " + feed, first.get());
            }
        }
        return problem;
    }

    /** A stream that is to be written to, and so must not be stale. */
    private StoredStream current(String name) {
        StoredStream stored = head().stream(name);
        stored.staleness().ifPresent(stale -> {
            throw stale.withHelp("Deploy without --select, and write again.").error();
        });
        return stored;
    }

    private StoredStream edited(String name, List<Feed.Edit> edits) {
        StoredStream stored = current(name);
        WriteableSource source = (WriteableSource) TemplateJson.graphOf(workspace, head()).stream(name);
        try {
            return new Feed(stored, source.readOptions(), engines.local(), workspace, transaction).after(edits);
        } catch (EdkException e) {
            throw e.map(each -> each.inStream(name));
        }
    }

    public Report reset(String name) {
        survey();
        return recompute("reset " + writeable(name).name(), Map.of(), Set.of(name));
    }

    private StoredStream writeable(String name) {
        StoredStream stream = head().stream(name);
        if (!name.startsWith(StreamDefinition.WRITEABLE)) {
            throw Code.NOT_WRITEABLE.error(name + " is not a writeable stream.");
        }
        return stream;
    }

    private Report recompute(String reason, Map<String, StoredStream> written, Set<String> discard) {
        return recompute(reason, written, discard, true, streams -> {});
    }

    /** With {@code ticks} the clock's streams move on. {@code check} sees the streams before they are committed. */
    private Report recompute(
            String reason,
            Map<String, StoredStream> written,
            Set<String> discard,
            boolean ticks,
            Consumer<List<StoredStream>> check) {
        Graph graph = TemplateJson.graphOf(workspace, head());
        Observer observer = observer(graph, head().base());
        Selection selection =
                Selection.current(graph, head(), name -> written.containsKey(name) || discard.contains(name));
        Facts facts = observer.observe(
                head(),
                source -> source.observed() == Source.Observed.ALWAYS
                        && (ticks || !source.name().startsWith(StreamDefinition.CLOCK)));
        return committingWhole().apply(reason, head().template().orElseThrow(), observer, new PlanCommit.Steps() {
            @Override
            public Plan plan(Set<String> failed) {
                return Planner.plan(graph, facts, written, discard, selection);
            }

            @Override
            public void finish(List<StoredStream> streams) {
                check.accept(streams);
            }
        });
    }

    public Report rollback(OptionalLong number) {
        survey();
        Rollback rollback = Rollback.to(workspace, number);
        Commit target = rollback.target();
        List<Diagnostic> warnings =
                rollback.guard(head(), options.discard(), engines, graph -> observer(graph, head().base()));
        PlanCommit committing = committingWhole();
        positions.clear();
        positions.putAll(target.positions());
        Map<String, String> fingerprints = target.streams().stream()
                .filter(stream -> !stream.waiting() && stream.stale().isEmpty())
                .collect(Collectors.toMap(StoredStream::name, StoredStream::fingerprint));
        try (Publisher publisher =
                new Publisher(observer(rollback.graph(), target.base()), head(), fingerprints, committing.options())) {
            Catalog catalog = Catalog.of(workspace, target, rollback::graph, engines);
            committing.commit(
                    "rollback to " + target.number(), target.template(), target.streams(), publisher, catalog);
            return new Reports(rollback.graph().secrets()).restored(head(), target, publisher, warnings);
        }
    }
}
