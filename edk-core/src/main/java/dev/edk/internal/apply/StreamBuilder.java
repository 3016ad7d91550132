package dev.edk.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.edk.deploy.Options;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Figure;
import dev.edk.diagnostic.Message;
import dev.edk.internal.custom.CodeTrial;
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
import dev.edk.internal.run.Merging;
import dev.edk.internal.run.ProgramRun;
import dev.edk.internal.run.Retries;
import dev.edk.internal.run.Streams;
import dev.edk.internal.source.Loading;
import dev.edk.internal.sql.Layout;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Loads one source or runs one pipeline, into a transaction's files. {@code streams} has those that are done. */
record StreamBuilder(
        Observer observer,
        Transaction transaction,
        Engines engines,
        Options options,
        Map<String, StoredStream> streams,
        Catalog catalog,
        UniqueKeyNotes uniqueKeys,
        TaskLog tasks) {
    private StoredStream stream(String name) {
        return requireNonNull(streams.get(name));
    }

    /**
     * {@code own} is the command's engines, or a worker's for one of the {@link EarlyBuilds}. A worker neither logs
     * a failure nor searches for its rows.
     */
    StoredStream build(Plan.Item item, Engines own) {
        Instant started = Instant.now();
        List<Figure> figures = new ArrayList<>();
        List<Message> messages = new ArrayList<>();
        try {
            Storage storage = item.work() instanceof Plan.Compute work
                    ? compute(item, work, own, figures, messages)
                    : observer.version(item.name())
                            .storeChange(new Loading(
                                    item.layout(),
                                    item.identity(),
                                    item.beforeWithSameDefinition(),
                                    item.sound().isPresent(),
                                    observer.workspace(),
                                    transaction,
                                    engines::local,
                                    (step, input, rows) -> run(item.name(), step, input, rows)));
            return new StoredStream(
                    item.name(), item.layout(), item.identity(), storage, Run.since(started, figures, messages));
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
        };
        Lowering lowering = new Lowering(
                ImmutablePipeline.of(source, step.at(), source, List.of(step)),
                name -> layout,
                name -> Optional.empty(),
                Optional.empty(),
                engines.local().dialect());
        return new ProgramRun(engines.local(), input, uniqueKeys, engines::scratchPath)
                .run(lowering, Precautions.NONE, false)
                .rows();
    }

    /** It adds what the run reports to {@code messages} even if the run then fails. */
    private Storage compute(
            Plan.Item item, Plan.Compute work, Engines own, List<Figure> figures, List<Message> messages) {
        Pipeline pipeline = work.pipeline();
        CodeTrial.check(pipeline);
        // While it runs, its own name stands for the versions that it adds to.
        work.history().ifPresent(earlier -> streams.put(item.name(), earlier));
        Engine engine = own.computing();
        boolean inTurn = own.equals(engines);
        Lowering lowering = Lowering.of(pipeline, observer.graph(), engine.dialect())
                .withHistory(work.history().map(StoredStream::layout));
        Precautions precautions = options.careful()
                ? Precautions.ALL
                : Retries.learnedFrom(item.beforeWithSameDefinition()
                        .map(before -> before.run().figures())
                        .orElse(List.of()));
        // A reader could not count these later: it runs no stored code, and no longer has the earlier versions.
        boolean audited = options.audit() || !pipeline.repeatable();
        Catalog inputs = !inTurn ? catalog.on(own) : audited ? catalog : catalog.pruned(observer.neededBy(pipeline));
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
                        new Merging(
                                observer.workspace(), transaction, this::stream, inputs::scanSegments, item.sound()));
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
            throw inTurn
                    ? new FailedRows(observer, this::stream, catalog, engines, transaction, tasks::keep)
                            .of(pipeline, lowering.history(), e)
                    : e;
        } finally {
            for (Message message : run.messages()) {
                Diagnostic masked = observer.graph().secrets().mask(message.diagnostic());
                messages.add(new Message(message.level(), masked.inStream(item.name())));
            }
        }
    }
}
