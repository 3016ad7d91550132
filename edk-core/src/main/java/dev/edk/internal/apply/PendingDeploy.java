package dev.edk.internal.apply;

import dev.edk.deploy.ImmutableOptions;
import dev.edk.deploy.Listener;
import dev.edk.deploy.Options;
import dev.edk.deploy.PreparedDeploy;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.describe.Explanation;
import dev.edk.internal.duckdb.EmbeddedEngine;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.observe.Facts;
import dev.edk.internal.observe.Observer;
import dev.edk.internal.plan.Plan;
import dev.edk.internal.plan.Planner;
import dev.edk.internal.plan.Selection;
import dev.edk.internal.publish.Publisher;
import dev.edk.internal.read.Engines;
import dev.edk.internal.read.ErrorWording;
import dev.edk.internal.sink.Publications;
import dev.edk.internal.source.Source;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.store.ScratchFolder;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import java.util.stream.Stream;

/** A deploy that is observed and planned without the writer's lock. It holds the results of its queries until it is closed. */
public final class PendingDeploy implements PreparedDeploy {
    private final Workspace workspace;
    private final EmbeddedEngine engine;
    private final Options options;
    private final ScratchFolder scratch = new ScratchFolder();
    private final Workspace.Pinned seen;
    private final Observer observer;
    private final Selection selection;
    private final Facts facts;

    private final List<Publications.Target> due;
    private final Report report;
    private boolean closed;

    public PendingDeploy(Workspace workspace, EmbeddedEngine engine, Graph graph, Path base, Options options) {
        this.workspace = workspace;
        this.engine = engine;
        this.options = options;
        Dialect dialect = Engines.dialect(engine.settings());
        seen = workspace.peek();
        try {
            Commit head = seen.commit();
            ProvenanceGuard.check(workspace, head, base, options);
            selection = Selection.of(graph, options.select(), options.discard());
            observer = new Observer(seen.workspace(), graph, base, engine, scratch, options);
            seen.workspace().data().survey(head.files());
            facts = observer.observe(head, selection::observes);
            Plan plan = Planner.plan(graph, facts, Map.of(), options.discard(), selection);
            if (!plan.failures().isEmpty() && !options.keepGoing()) {
                throw new EdkException(plan.failures());
            }
            Conversions.refuseLosses(plan, observer);
            Publisher publisher = new Publisher(observer, head, plan.fingerprints(), options);
            due = publisher.due();
            List<Message> warnings = Stream.concat(
                            plan.items().stream()
                                    .filter(item -> item.work() instanceof Plan.Load)
                                    .flatMap(item -> observer.warnings((Source) item.definition()).stream()),
                            Lists.concat(plan.failures(), publisher.failures()).stream()
                                    .map(failure -> new Message(Level.WARNING, failure)))
                    .toList();

            Function<Plan.Item, List<String>> explain =
                    item -> options.explain() ? Explanation.of(graph, item.definition(), dialect) : List.of();
            report = new Reports(graph.secrets()).planned(plan, due, warnings, explain);
        } catch (RuntimeException e) {
            scratch.close();
            seen.close();
            throw e;
        }
    }

    @Override
    public Report report() {
        return report;
    }

    @Override
    public Report apply() {
        return apply(options.listener());
    }

    @Override
    public synchronized Report apply(Listener listener) {
        if (closed) {
            throw new IllegalStateException("The prepared deploy is closed");
        }
        return new ErrorWording(engine.settings(), observer.graph().secrets()).deploy(() -> update(listener));
    }

    private Report update(Listener listener) {
        AtomicBoolean tried = new AtomicBoolean();
        return WorkspaceUpdate.run(
                workspace, engine, ImmutableOptions.copyOf(options).withListener(listener), update -> {
                    // The first attempt has used up the rows of its queries.
                    refuseIfAny(
                            tried.getAndSet(true)
                                    ? List.of("another command has written to the workspace")
                                    : List.of());
                    update.survey();
                    observer.moveTo(update.workspace());
                    refuseIfAny(facts.changesIn(observer.observe(update.head(), selection::observes)));
                    return update.deploy(observer, facts, selection, this::refuseOtherTargets);
                });
    }

    private void refuseOtherTargets(List<Publications.Target> now) {
        refuseIfAny(Stream.concat(due.stream(), now.stream())
                .filter(target -> !due.contains(target) || !now.contains(target))
                .map(target -> target.shown() + " has changed")
                .distinct()
                .toList());
    }

    private static void refuseIfAny(List<String> changes) {
        if (!changes.isEmpty()) {
            throw Code.PLAN_OUTDATED.error(
                    "Since the plan was made, " + String.join(", and ", changes) + ". Nothing was deployed.");
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        seen.close();
        scratch.close();
    }
}
