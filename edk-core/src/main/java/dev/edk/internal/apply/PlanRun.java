package dev.edk.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.edk.deploy.Options;
import dev.edk.deploy.TaskState;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.observe.Observer;
import dev.edk.internal.plan.Plan;
import dev.edk.internal.read.Catalog;
import dev.edk.internal.read.Engines;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Does the work of a plan into a transaction's files, and reports it a stream at a time. */
final class PlanRun {
    /** An engine keeps all cores busy with a pipeline over so many rows. */
    private static final long MANY_ROWS = 10_000_000;

    private static final int LOOKED_AHEAD = 32;

    private final Transaction transaction;
    private final Engines engines;
    private final Options options;
    private final TaskLog tasks;
    private final Map<String, StoredStream> streams = new ConcurrentHashMap<>();
    private final Set<String> skipped = new HashSet<>();
    private final Catalog catalog;
    private final UniqueKeyNotes uniqueKeys;
    private final StreamBuilder builder;
    private final RowReuse reuse;
    private final EarlyBuilds<StoredStream> ahead;

    PlanRun(
            Workspace workspace,
            Transaction transaction,
            Engines engines,
            Observer observer,
            Options options,
            TaskLog tasks) {
        this.transaction = transaction;
        this.engines = engines;
        this.options = options;
        this.tasks = tasks;
        catalog = new Catalog(workspace, this::stream, observer::graph, observer.base(), engines);
        uniqueKeys = new UniqueKeyNotes(workspace, this::stream);
        builder = new StreamBuilder(observer, transaction, engines, options, streams, catalog, uniqueKeys, tasks);
        reuse = new RowReuse(observer.graph(), this::stream, new EqualRows(workspace, engines));
        ahead = new EarlyBuilds<>(engines);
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
                    Optional<StoredStream> ready = item.ready().or(() -> skip(item));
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

    /** Starts the small pipelines whose inputs are done. One with custom code, versions or a table's files waits for its turn. */
    private void startAhead(List<Plan.Item> later, Set<String> done) {
        for (Plan.Item item : later) {
            if (engines.maxWorkers() > 0
                    && item.work() instanceof Plan.Compute work
                    && !ahead.has(item.name())
                    && done.containsAll(work.pipeline().reads())
                    && work.pipeline().repeatable()
                    && isSmall(catalog.holders(work.pipeline().reads()))
                    && reuse.stillValid(item).isEmpty()) {
                ahead.start(item.name(), own -> builder.build(item, own));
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

    private Optional<StoredStream> skip(Plan.Item item) {
        Optional<StoredStream> kept = reuse.stillValid(item);
        kept.ifPresent(stream -> {
            skipped.add(item.name());
            tasks.ended(stream, TaskState.Status.SUCCEEDED);
        });
        return kept;
    }

    /** The pipelines that were to be computed, and did not have to be. */
    Set<String> skipped() {
        return Set.copyOf(skipped);
    }

    private StoredStream build(Plan.Item item) {
        options.listener().started(item.name(), engines::progress);
        try {
            StoredStream stream =
                    reuse.withContent(item, ahead.result(item.name()).orElseGet(() -> builder.build(item, engines)));
            tasks.ended(stream, TaskState.Status.SUCCEEDED);
            return stream;
        } finally {
            options.listener().finished(item.name());
        }
    }

    private void refuseWarnings(List<StoredStream> outcomes) {
        Problems warnings = new Problems();
        for (StoredStream stream : outcomes) {
            for (Message message : stream.messages()) {
                if (message.level() == Level.WARNING && stream.stale().isEmpty()) {
                    tasks.ended(stream, TaskState.Status.FAILED);
                    warnings.add(message.diagnostic().withHelp("Warnings fail this run because of --fail-on-warning."));
                }
            }
        }
        warnings.throwIfAny();
    }
}
