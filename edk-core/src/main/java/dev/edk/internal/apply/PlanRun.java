package dev.edk.internal.apply;

import static java.util.Objects.requireNonNull;

import dev.edk.deploy.Action;
import dev.edk.deploy.Options;
import dev.edk.deploy.TaskState;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.diagnostic.Problems;
import dev.edk.internal.observe.Observer;
import dev.edk.internal.plan.Plan;
import dev.edk.internal.read.Catalog;
import dev.edk.internal.read.Engines;
import dev.edk.internal.step.check.MaxAge;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Storage;
import dev.edk.internal.workspace.record.StoredStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;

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
    private final Map<String, Plan.Item> byName = new HashMap<>();
    private final Map<String, Action> actions = new HashMap<>();
    private final Map<String, StoredStream> done = new LinkedHashMap<>();
    private final Set<String> failed = new HashSet<>();
    private final Problems failures = new Problems();
    private final List<Message> overdue = new ArrayList<>();
    private final Instant now;
    private final Catalog catalog;
    private final UniqueKeyNotes uniqueKeys;
    private final StreamBuilder builder;

    private final EarlyBuilds<StreamBuilder.Built> ahead;

    PlanRun(
            Workspace workspace,
            Transaction transaction,
            Engines engines,
            Observer observer,
            Options options,
            TaskLog tasks) {
        this.now = observer.now();
        this.transaction = transaction;
        this.engines = engines;
        this.options = options;
        this.tasks = tasks;
        catalog = new Catalog(workspace, this::stream, observer::graph, observer.base(), engines);
        uniqueKeys = new UniqueKeyNotes(workspace, this::stream);
        builder =
                new StreamBuilder(observer, transaction, engines, options, streams, catalog, byName, uniqueKeys, tasks);

        ahead = new EarlyBuilds<>(engines, engines::forWorker);
    }

    private StoredStream stream(String name) {
        return requireNonNull(streams.get(name));
    }

    /** The streams that are done. */
    Catalog catalog() {
        return catalog;
    }

    /**
     * Does the work of each item. After a failure it goes on with whatever does not depend on that, and then throws them
     * all, unless the change is to keep going. {@code dated} names the streams whose age is checked.
     */
    void run(Plan plan, Predicate<String> dated) {
        plan.items().forEach(item -> byName.put(item.name(), item));
        failures.addAll(plan.failures());
        plan.failures()
                .forEach(failure -> failed.add(requireNonNull(failure.details().get("stream"))));
        try (ahead) {
            List<Plan.Item> items = plan.items();
            for (int i = 0; i < items.size(); i++) {
                Plan.Item item = items.get(i);
                options.cancellation().check();
                if (!done.keySet().containsAll(item.definition().reads())) {
                    continue;
                }
                try {
                    Optional<StoredStream> ready = item.ready();
                    if (ready.isEmpty()) {
                        startAhead(items.subList(i + 1, Math.min(items.size(), i + LOOKED_AHEAD)), done.keySet());
                    }
                    streams.put(item.name(), ready.orElseGet(() -> build(item)));
                    if (dated.test(item.name())) {
                        checkAge(stream(item.name()));
                    }
                    done.put(item.name(), stream(item.name()));
                } catch (EdkException e) {
                    // An engine that is lost, or never started, would only fail every other pipeline alike.
                    boolean lost = e.code() == Code.ENGINE_FAILURE && !options.keepGoing();
                    if (e.code() == Code.CANCELLED) {
                        throw e;
                    }
                    failures.add(e);
                    failed.add(item.name());
                    if (lost) {
                        break;
                    }
                }
            }
        }
        if (options.failOnWarning()) {
            done.values().forEach(this::refuseWarnings);
        }
        if (!options.keepGoing()) {
            failures.throwIfAny();
        }
    }

    private void checkAge(StoredStream stream) {
        List<Message> found = stream.messages().stream()
                .flatMap(note -> MaxAge.exceeded(note.diagnostic(), now).stream())
                .map(each -> new Message(each.level(), each.diagnostic().inStream(stream.name())))
                .toList();
        List<Diagnostic> errors = found.stream()
                .filter(each -> each.level() == Level.ERROR || options.failOnWarning())
                .map(Message::diagnostic)
                .toList();
        if (!errors.isEmpty()) {
            tasks.failed(stream.name(), Instant.now(), List.of(), errors);
            throw new EdkException(errors);
        }
        overdue.addAll(found);
    }

    /** The streams that have failed, in a change that keeps going. */
    Set<String> failed() {
        return Set.copyOf(failed);
    }

    List<Diagnostic> failures() {
        return failures.found();
    }

    /** The warnings of streams that are too old. */
    List<Message> overdue() {
        return List.copyOf(overdue);
    }

    /**
     * The stream of each item: of the plan that was run, or of one that leaves out what has failed. Streams are compacted
     * only now, because until all its readers are done they find a stream's change among its files.
     */
    List<StoredStream> outcomes(Plan plan) {
        List<StoredStream> outcomes = new ArrayList<>();
        for (Plan.Item item : plan.items()) {
            item.ready().ifPresent(any -> actions.remove(item.name()));
            streams.put(item.name(), builder.compacted(item, item.ready().orElseGet(() -> stream(item.name()))));
            outcomes.add(stream(item.name()));
        }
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
                    && isSmall(catalog.holders(work.pipeline().reads()))) {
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

    /** What became of each stream that took work. */
    Map<String, Action> actions() {
        return Map.copyOf(actions);
    }

    private StoredStream build(Plan.Item item) {
        options.listener().started(item.name(), engines::progress);
        try {
            StreamBuilder.Built built = ahead.result(item.name()).orElseGet(() -> builder.build(item, engines));
            actions.put(item.name(), built.action());
            tasks.ended(built.stream(), TaskState.Status.SUCCEEDED);
            return built.stream();
        } finally {
            options.listener().finished(item.name());
        }
    }

    private void refuseWarnings(StoredStream stream) {
        for (Message message : Reports.messages(requireNonNull(byName.get(stream.name())), stream)) {
            if (message.level() == Level.WARNING && stream.stale().isEmpty()) {
                tasks.ended(stream, TaskState.Status.FAILED);
                failed.add(stream.name());
                failures.add(message.diagnostic().withHelp("Warnings fail this run because of --fail-on-warning."));
            }
        }
    }
}
