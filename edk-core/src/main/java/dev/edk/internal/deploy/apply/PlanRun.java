package dev.edk.internal.deploy.apply;

import static java.util.Objects.requireNonNull;

import dev.edk.deploy.Options;
import dev.edk.deploy.TaskState;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Figure;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.diagnostic.Problems;
import dev.edk.internal.deploy.failure.FailedRows;
import dev.edk.internal.deploy.observe.ObservedTables;
import dev.edk.internal.deploy.observe.Observer;
import dev.edk.internal.deploy.plan.Plan;
import dev.edk.internal.deploy.read.Catalog;
import dev.edk.internal.deploy.read.Engines;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Written;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.lower.Lowering;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.run.Merging;
import dev.edk.internal.run.ProgramRun;
import dev.edk.internal.run.Retries;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/** Does the work of a plan into a transaction's files, and reports it a stream at a time. */
final class PlanRun {
    /** An engine keeps all cores busy with a pipeline over so many rows. */
    private static final long MANY_ROWS = 10_000_000;

    private static final int LOOKED_AHEAD = 32;

    private final Workspace workspace;
    private final Transaction transaction;
    private final Engines engines;
    private final Graph graph;
    private final Options options;
    private final TaskLog tasks;
    private final Map<String, StoredStream> streams = new ConcurrentHashMap<>();
    private final Set<String> spared = new HashSet<>();
    private final Catalog catalog;
    private final UniqueKeyNotes uniqueKeys;
    private final ObservedTables tables;
    private final SourceLoader sources;
    private final FailedRows failedRows;
    private final HeadStart<StoredStream> ahead;

    PlanRun(
            Workspace workspace,
            Transaction transaction,
            Engines engines,
            Observer observer,
            Options options,
            TaskLog tasks) {
        this.workspace = workspace;
        this.transaction = transaction;
        this.engines = engines;
        this.graph = observer.graph();
        this.tables = observer.tables();
        this.options = options;
        this.tasks = tasks;
        catalog = new Catalog(workspace, this::stream, observer::graph, observer.base(), engines);
        uniqueKeys = new UniqueKeyNotes(workspace, this::stream);
        sources = new SourceLoader(workspace, transaction, engines, observer, uniqueKeys);
        ahead = new HeadStart<>(engines);
        failedRows = new FailedRows(observer, this::stream, catalog, engines, transaction, tasks::keep);
    }

    private StoredStream stream(String name) {
        return requireNonNull(streams.get(name));
    }

    /** The streams that are done. */
    Catalog catalog() {
        return catalog;
    }

    /** Gives the outcome of each item. After a failure it goes on with whatever does not depend on that, and then throws them all. */
    List<StoredStream> run(Plan plan) {
        Problems failures = new Problems();
        failures.addAll(plan.failures());
        Map<String, StoredStream> done = new LinkedHashMap<>();
        try (ahead) {
            List<Plan.Item> items = plan.items();
            for (int i = 0; i < items.size(); i++) {
                Plan.Item item = items.get(i);
                options.cancellation().check();
                if (!done.keySet().containsAll(item.definition().reads())) {
                    continue;
                }
                try {
                    Optional<StoredStream> ready = item.ready().or(() -> spared(item));
                    if (ready.isEmpty()) {
                        startAhead(items.subList(i + 1, Math.min(items.size(), i + LOOKED_AHEAD)), done.keySet());
                    }
                    streams.put(item.name(), ready.orElseGet(() -> build(item)));
                    done.put(item.name(), stream(item.name()));
                } catch (EdkException e) {
                    if (e.code() == Code.CANCELLED) {
                        throw e;
                    }
                    failures.add(e);
                    // An engine that is lost, or never started, would only fail every other pipeline alike.
                    if (e.code() == Code.ENGINE_FAILURE) {
                        break;
                    }
                }
            }
        }
        List<StoredStream> outcomes = List.copyOf(done.values());
        if (options.failOnWarning()) {
            failures.attempt(() -> refuseWarnings(outcomes));
        }
        failures.throwIfAny();
        uniqueKeys.save(transaction, outcomes);
        return outcomes;
    }

    /** The author's code, kept versions and tables' files are left to their turn. */
    private void startAhead(List<Plan.Item> later, Set<String> done) {
        for (Plan.Item item : later) {
            if (engines.room() > 0
                    && item.work() instanceof Plan.Compute work
                    && !ahead.has(item.name())
                    && done.containsAll(work.pipeline().reads())
                    && !work.pipeline().runsCode()
                    && !work.pipeline().keepsVersions()
                    && isSmall(catalog.holders(work.pipeline().reads()))
                    && unaffected(item).isEmpty()) {
                ahead.start(item.name(), own -> {
                    Instant started = Instant.now();
                    List<Figure> figures = new ArrayList<>();
                    List<Message> messages = new ArrayList<>();
                    Storage storage = compute(item, work, own, figures, messages);
                    return new StoredStream(
                            item.name(),
                            item.layout(),
                            item.identity(),
                            storage,
                            Run.since(started, figures, messages));
                });
            }
        }
    }

    private static boolean isSmall(Collection<StoredStream> inputs) {
        return inputs.stream().noneMatch(input -> input.storage() instanceof Storage.InTable)
                && inputs.stream()
                                .mapToLong(input -> input.rows().orElseThrow())
                                .sum()
                        < MANY_ROWS;
    }

    /** The hash of a stream's definition and of its inputs' rows. Versions depend on more than that. */
    private String basis(Plan.Item item) {
        return item.work() instanceof Plan.Compute work && !work.pipeline().keepsVersions()
                ? Sha256.of(Stream.concat(
                                Stream.of(item.identity().definition()),
                                work.pipeline().reads().stream()
                                        .map(name -> stream(name).identity().rows()))
                        .toList())
                : item.identity().fingerprint();
    }

    /** What the workspace had of a pipeline whose inputs have turned out as they were. */
    private Optional<StoredStream> unaffected(Plan.Item item) {
        return item.sound()
                .filter(before -> item.work() instanceof Plan.Compute
                        && before.identity()
                                .content()
                                .map(Identity.Content::basis)
                                .equals(Optional.of(basis(item))))
                .map(before -> before.as(
                        item.name(),
                        item.layout(),
                        item.identity().withContent(before.identity().content())));
    }

    private Optional<StoredStream> spared(Plan.Item item) {
        Optional<StoredStream> kept = unaffected(item);
        kept.ifPresent(stream -> {
            spared.add(item.name());
            tasks.ended(stream, TaskState.Status.SUCCEEDED);
        });
        return kept;
    }

    /** The pipelines that were to be computed, and did not have to be. */
    Set<String> spared() {
        return Set.copyOf(spared);
    }

    /** Rows that nothing reads are not worth comparing. */
    private StoredStream withContent(Plan.Item item, StoredStream built) {
        String basis = basis(item);
        String rows = item.sound()
                .filter(before ->
                        graph.streams().stream().anyMatch(other -> other.reads().contains(item.name())))
                .filter(before -> new EqualRows(workspace, engines).test(before, built))
                .map(before -> before.identity().rows())
                .orElse(basis);
        return built.as(
                built.name(),
                built.layout(),
                built.identity().withContent(Optional.of(new Identity.Content(rows, basis))));
    }

    private StoredStream build(Plan.Item item) {
        options.listener().started(item.name(), engines::progress);
        try {
            StoredStream stream = withContent(item, ahead.result(item.name()).orElseGet(() -> inTurn(item)));
            tasks.ended(stream, TaskState.Status.SUCCEEDED);
            return stream;
        } finally {
            options.listener().finished(item.name());
        }
    }

    private StoredStream inTurn(Plan.Item item) {
        Instant started = Instant.now();
        List<Figure> figures = new ArrayList<>();
        List<Message> messages = new ArrayList<>();
        try {
            Storage storage = item.work() instanceof Plan.Load load
                    ? sources.load(item, load.files())
                    : compute(item, (Plan.Compute) item.work(), engines, figures, messages);
            return new StoredStream(
                    item.name(), item.layout(), item.identity(), storage, Run.since(started, figures, messages));
        } catch (EdkException e) {
            EdkException placed = e.code() == Code.CANCELLED
                    ? e
                    : e.at(item.definition().at()).map(each -> each.inStream(item.name()));
            tasks.failed(item.name(), started, messages, placed.diagnostics());
            throw placed;
        }
    }

    /** It adds what the run reports to {@code messages} even if the run then fails. */
    private Storage compute(
            Plan.Item item, Plan.Compute work, Engines own, List<Figure> figures, List<Message> messages) {
        StreamDefinition.Pipeline pipeline = work.pipeline();
        Probe.check(pipeline);
        // While it runs, its own name stands for the versions that it adds to.
        work.history().ifPresent(earlier -> streams.put(item.name(), earlier));
        Engine engine = own.computing();
        boolean inTurn = own.equals(engines);
        Lowering lowering = Lowering.of(pipeline, graph, engine.dialect())
                .withHistory(work.history().map(StoredStream::layout));
        Precautions precautions = options.careful()
                ? Precautions.ALL
                : Retries.learnedFrom(
                        item.beforeAlike().map(before -> before.run().figures()).orElse(List.of()));
        // A reader could not count these later: it runs no stored code, and no longer has the earlier versions.
        boolean audited = options.audit() || pipeline.runsCode() || pipeline.keepsVersions();
        Catalog inputs = !inTurn ? catalog.on(own) : audited ? catalog : catalog.pruned(tables.neededFiles(pipeline));
        ProgramRun run = new ProgramRun(engine, inputs, uniqueKeys, engines::scratchPath);
        try {
            Storage storage = new Storage.View();
            if (pipeline.view()) {
                figures.addAll(run.check(lowering, precautions, audited));
            } else if (!pipeline.keepsVersions()
                    && catalog.holders(pipeline.reads()).stream().anyMatch(Merging::inSegments)) {
                ProgramRun.Outcome<Storage.InFiles> outcome = run.merge(
                        lowering,
                        precautions,
                        audited,
                        new Merging(workspace, transaction, this::stream, inputs::scanSegments, item.sound()));
                figures.addAll(outcome.figures());
                storage = outcome.rows();
            } else {
                ProgramRun.Outcome<Written> outcome = run.run(lowering, precautions, audited);
                figures.addAll(outcome.figures());
                storage = new Storage.InFiles(
                        pipeline.keepsVersions() ? Storage.Content.HISTORY : Storage.Content.COMPUTED,
                        List.of(transaction.adopt(
                                outcome.rows().files(), outcome.rows().rows())));
            }
            catalog.confirmExternal(pipeline.reads());
            return storage;
        } catch (EdkException e) {
            throw inTurn ? failedRows.of(pipeline, lowering.history(), e) : e;
        } finally {
            run.messages()
                    .forEach(message -> messages.add(new Message(
                            message.level(),
                            graph.secrets().mask(message.diagnostic()).inStream(item.name()))));
        }
    }

    private void refuseWarnings(List<StoredStream> outcomes) {
        Problems warnings = new Problems();
        outcomes.stream()
                .filter(stream -> stream.stale().isEmpty())
                .forEach(stream -> stream.messages().stream()
                        .filter(message -> message.level() == Level.WARNING)
                        .forEach(message -> {
                            tasks.ended(stream, TaskState.Status.FAILED);
                            warnings.add(message.diagnostic()
                                    .withHelp("Warnings fail this run because of --fail-on-warning."));
                        }));
        warnings.throwIfAny();
    }
}
