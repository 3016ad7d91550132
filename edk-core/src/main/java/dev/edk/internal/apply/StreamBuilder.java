package dev.edk.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.edk.deploy.Action;
import dev.edk.deploy.Options;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Message;
import dev.edk.internal.change.Sizes;
import dev.edk.internal.custom.CodeTrial;
import dev.edk.internal.duckdb.DuckDb;
import dev.edk.internal.engine.Engine;
import dev.edk.internal.engine.Table;
import dev.edk.internal.engine.Written;
import dev.edk.internal.failure.FailedRows;
import dev.edk.internal.graph.ImmutablePipeline;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.observe.Observer;
import dev.edk.internal.pipeline.Lowering;
import dev.edk.internal.plan.Plan;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.read.Catalog;
import dev.edk.internal.read.Engines;
import dev.edk.internal.run.ProgramRun;
import dev.edk.internal.run.Refresh;
import dev.edk.internal.run.Retries;
import dev.edk.internal.run.Streams;
import dev.edk.internal.source.Loading;
import dev.edk.internal.source.Source;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.stored.Compaction;
import dev.edk.internal.stored.StoredRows;
import dev.edk.internal.tree.ScanInput;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** Loads one source or runs one pipeline, into a transaction's files. {@code streams} has those that are done. */
record StreamBuilder(
        Observer observer,
        Transaction transaction,
        Engines engines,
        Options options,
        Map<String, StoredStream> streams,
        Catalog catalog,
        Map<String, Plan.Item> items,
        UniqueKeyNotes uniqueKeys,
        TaskLog tasks) {
    private StoredStream stream(String name) {
        return requireNonNull(streams.get(name));
    }

    /** A stream, and how it came about. */
    record Built(StoredStream stream, Action action) {}

    /** {@code own} is the command's engines, or a worker's for one of the {@link EarlyBuilds}. A worker neither logs a failure nor searches for its rows. */
    Built build(Plan.Item item, Engines own) {
        Instant started = Instant.now();
        List<Message> messages = new ArrayList<>();
        try {
            if (item.work() instanceof Plan.Compute work) {
                ProgramRun.Outcome outcome = compute(item, work, own, messages);
                Storage.Content content =
                        work.pipeline().keepsVersions() ? Storage.Content.HISTORY : Storage.Content.COMPUTED;
                Storage storage = outcome.written()
                        .<Storage>map(
                                rows -> new Storage.InFiles(content, List.of(StoredRows.adopt(rows, transaction))))
                        .or(outcome::merged)
                        .orElseGet(Storage.View::new);
                Run run = Run.since(started, outcome.figures(), messages);
                return new Built(
                        new StoredStream(item.name(), item.layout(), item.identity(), storage, run)
                                .with(storage, Optional.of(outcome.kept().get())),
                        work.pipeline().view() ? Action.VIEW : action(outcome.work()));
            }
            if (item.work() instanceof Plan.Convert work) {
                StoredStream rows = Conversions.of(work.held(), observer.workspace(), transaction, engines::local);
                Storage storage = work.sources().isEmpty()
                        ? rows.storage()
                        : new Storage.Waiting(work.sources(), Optional.of(rows));
                return new Built(
                        new StoredStream(
                                item.name(),
                                item.layout(),
                                item.identity(),
                                storage,
                                work.sources().isEmpty() ? Run.since(started, List.of(), List.of()) : Run.NONE),
                        item.action());
            }
            messages.addAll(observer.warnings((Source) item.definition()));
            Storage storage = observer.version(item.name()).storeChange(loading(item, messages));
            return new Built(
                    new StoredStream(
                            item.name(),
                            item.layout(),
                            item.identity(),
                            storage,
                            Run.since(started, List.of(), messages)),
                    Action.BUILT);
        } catch (EdkException e) {
            EdkException placed = e.code() == Code.CANCELLED
                    ? e
                    : e.at(item.definition().at()).map(each -> each.inStream(item.name()));
            if (own.equals(engines)) {
                tasks.failed(item.name(), started, messages, placed.diagnostics());
            }
            throw placed;
        }
    }

    private Loading loading(Plan.Item item, List<Message> messages) {
        return new Loading(
                item.layout(),
                item.identity(),
                item.beforeWithSameDefinition(),
                item.sound().isPresent(),
                observer.workspace(),
                transaction,
                engines::local,
                this::sideBySide,
                (step, input, rows) -> run(item.name(), step, input, rows),
                messages::addAll);
    }

    /** The same rows in fewer files, of a stream that this change has made. */
    StoredStream compacted(Plan.Item item, StoredStream stream) {
        if (item.work() instanceof Plan.Load) {
            return stream.with(
                    observer.version(item.name()).compacted(stream, loading(item, new ArrayList<>())), stream.kept());
        }
        if (item.work() instanceof Plan.Compute work) {
            return compacted(stream, engines.computing(work.pipeline()));
        }
        return stream.fed() && item.action() == Action.MERGED ? compacted(stream, engines.local()) : stream;
    }

    private StoredStream compacted(StoredStream stream, Engine writer) {
        return new Compaction(
                        new StoredRows(observer.workspace(), writer),
                        transaction,
                        Sizes.of(0).few())
                .of(stream);
    }

    private <T> Map<String, T> sideBySide(Map<String, Function<DuckDb, T>> work) {
        Map<String, T> results = new HashMap<>();
        if (engines.maxWorkers() > 0) {
            try (EarlyBuilds<T> workers = new EarlyBuilds<>(engines, engines::forSerialWorker)) {
                work.forEach((name, piece) -> workers.start(name, own -> piece.apply(own.local())));
                work.keySet().forEach(name -> workers.result(name).ifPresent(result -> results.put(name, result)));
            }
        }
        return results;
    }

    /** Runs one step of a source on rows that are in no stream yet. */
    private Written run(String source, Step step, Layout layout, Written rows) {
        Streams input = new Streams() {
            @Override
            public void scan(Engine engine, String view, String name) {
                engine.scan(view, new Table(rows.files(), layout.fields()));
            }

            @Override
            public long rows(String name) {
                return rows.rows();
            }

            @Override
            public Written answer(ScanInput.Query query) {
                return catalog.answer(query);
            }
        };
        Lowering lowering = new Lowering(
                ImmutablePipeline.of(source, step.at(), source, List.of(step)),
                name -> layout,
                name -> Optional.empty(),
                engines.local().dialect(),
                observer.now());
        Refresh plain = new Refresh(
                observer.workspace(),
                transaction,
                new InputChanges(items, this::stream, catalog),
                new Sizes(0, 0, false),
                Optional.empty());
        return new ProgramRun(engines.local(), input, uniqueKeys, engines::scratchPath, new ArrayList<>())
                .run(lowering, Precautions.NONE, false, plain)
                .written()
                .orElseThrow();
    }

    /** It adds what the run reports to {@code messages} even if the run then fails. */
    private ProgramRun.Outcome compute(Plan.Item item, Plan.Compute work, Engines own, List<Message> messages) {
        Pipeline pipeline = work.pipeline();
        CodeTrial.check(pipeline);
        List<String> read = pipeline.reads();
        Optional<StoredStream> before =
                item.beforeWithSameDefinition().filter(stored -> item.sound().isPresent());
        if (pipeline.keepsVersions()) {
            // While it runs, its own name stands for the versions that it adds to.
            streams.put(
                    item.name(),
                    work.history()
                            .map(held -> Conversions.of(held, observer.workspace(), transaction, engines::local))
                            .orElseGet(() -> new StoredStream(
                                    item.name(),
                                    item.layout(),
                                    item.identity(),
                                    Storage.InFiles.computed(List.of()),
                                    Run.NONE)));
            read = Lists.append(read, item.name());
            before = before.filter(
                    stored -> stored.storage().equals(stream(item.name()).storage()));
        }
        Engine engine = own.computing(pipeline);
        boolean inTurn = own.equals(engines);
        Precautions precautions = options.careful()
                ? Precautions.ALL
                : Retries.learnedFrom(item.beforeWithSameDefinition()
                        .map(stored -> stored.run().figures())
                        .orElse(List.of()));
        // A reader could not count these later: it runs no stored code, and no longer has the earlier versions.
        boolean audited = options.audit() || !pipeline.repeatable();
        Catalog scanned = !inTurn ? catalog.on(own) : audited ? catalog : catalog.pruned(observer.neededBy(pipeline));
        InputChanges inputs = new InputChanges(items, this::stream, catalog.on(own));
        Collection<StoredStream> holders = catalog.holders(read);
        ToLongFunction<Stream<StoredStream>> rows =
                some -> some.mapToLong(input -> input.rows().orElse(0)).sum();
        Sizes sizes = Sizes.of(rows.applyAsLong(holders.stream()))
                .after(rows.applyAsLong(holders.stream().flatMap(input -> inputs.before(input.name()).stream())));
        Refresh refresh = new Refresh(observer.workspace(), transaction, inputs, sizes, before);
        if (pipeline.readsClock()) {
            // Its query holds the time, so no later run could use what this one keeps.
            refresh = refresh.plain();
        }
        ProgramRun run = new ProgramRun(engine, scanned, uniqueKeys, engines::scratchPath, new ArrayList<>());
        try {
            ProgramRun.Outcome outcome = run.run(
                    Lowering.of(pipeline, observer.graph(), engine.dialect()).at(observer.now()),
                    precautions,
                    audited,
                    refresh);
            catalog.confirmExternal(pipeline.reads());
            return outcome;
        } catch (EdkException e) {
            throw inTurn
                    ? new FailedRows(observer, this::stream, catalog, engines, transaction, tasks::keep).of(pipeline, e)
                    : e;
        } finally {
            for (Message message : run.messages()) {
                Diagnostic masked = observer.graph().secrets().mask(message.diagnostic());
                messages.add(new Message(message.level(), masked.inStream(item.name())));
            }
        }
    }

    private static Action action(ProgramRun.Work work) {
        return switch (work) {
            case NONE -> Action.UNCHANGED;
            case CHANGE -> Action.MERGED;
            case WHOLE -> Action.BUILT;
        };
    }
}
