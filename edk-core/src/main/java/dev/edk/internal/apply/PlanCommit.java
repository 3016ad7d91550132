package dev.edk.internal.apply;

import dev.edk.deploy.Action;
import dev.edk.deploy.Options;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.EdkException;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.observe.Observer;
import dev.edk.internal.plan.Plan;
import dev.edk.internal.publish.Publisher;
import dev.edk.internal.read.Catalog;
import dev.edk.internal.read.Engines;
import dev.edk.internal.sink.Publications;
import dev.edk.internal.template.TemplateJson;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.Transaction;
import dev.edk.internal.workspace.Workspace;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;

/** Runs a plan, commits its streams and publishes the sinks. It serves one change. */
record PlanCommit(
        Workspace workspace, Transaction transaction, Engines engines, Options options, Map<String, Long> positions) {
    /** What differs between the commands. */
    interface Steps {
        /** The plan, which leaves out the streams that have failed and all that depends on them. */
        Plan plan(Set<String> failed);

        /** Whether the age of a stream is checked. */
        default boolean dated(String stream) {
            return false;
        }

        /** Sees the sinks that are due before any work is done, and may refuse them. */
        default void approve(List<Publications.Target> due) {}

        /** Sees the streams before they are committed, and may refuse them. */
        default void finish(List<StoredStream> streams) {}
    }

    /** The failures of a change that has kept going are among the report's messages. */
    Report apply(String reason, Commit.Deployed template, Observer observer, Steps steps) {
        Plan plan = steps.plan(Set.of());
        Conversions.refuseLosses(plan, observer);
        TaskLog tasks = new TaskLog();
        tasks.expect(observer.graph(), plan);
        // A plan that is bound to fail publishes nothing, so no target is looked at.
        Map<String, String> fingerprints =
                plan.failures().isEmpty() || options.keepGoing() ? plan.fingerprints() : Map.of();
        List<Diagnostic> errors = new ArrayList<>();
        try (Publisher publisher = new Publisher(observer, transaction.head(), fingerprints, options)) {
            steps.approve(publisher.due());
            PlanRun run = new PlanRun(workspace, transaction, engines, observer, options, tasks);
            run.run(plan, steps::dated);
            errors.addAll(run.failures());
            if (!errors.isEmpty()) {
                plan = steps.plan(run.failed());
                // The commit would hold the new template beside rows that it was to replace, and no later deploy would
                // know.
                if (plan.items().stream()
                        .anyMatch(item -> item.action() == Action.STALE
                                && options.discard().contains(item.name()))) {
                    throw new EdkException(errors);
                }
                publisher.inspect(plan.fingerprints());
            }
            List<StoredStream> streams = run.outcomes(plan);
            steps.finish(streams);
            commit(reason, Optional.of(template), streams, publisher, run.catalog());
            List<Diagnostic> all = Lists.concat(errors, publisher.failures());
            if (!all.isEmpty()) {
                tasks.saveRest(workspace, transaction, reason, all);
            }
            List<Message> more = Lists.concat(
                    run.overdue(),
                    all.stream().map(error -> new Message(Level.ERROR, error)).toList());
            return new Reports(observer.graph().secrets())
                    .done(plan.after(run.actions(), streams), streams, publisher, more);
        } catch (EdkException e) {
            throw tasks.save(
                    workspace,
                    transaction,
                    reason,
                    errors.isEmpty() ? e : new EdkException(Lists.concat(e.diagnostics(), errors)));
        }
    }

    /** Nothing is committed if nothing changed. Sinks are published all the same. */
    void commit(
            String reason,
            Optional<Commit.Deployed> template,
            List<StoredStream> streams,
            Publisher publisher,
            Catalog catalog) {
        Commit head = transaction.head();
        publisher.prepare(
                catalog,
                Catalog.of(workspace, head, () -> TemplateJson.graphOf(workspace, head), engines),
                transaction);
        options.cancellation().check();
        long commit = head.number();
        if (streams.equals(head.streams()) && head.records(template) && positions.equals(head.positions())) {
            TaskLog.clear(workspace, transaction);
        } else {
            commit++;
            try {
                options.now().ifPresent(transaction::backdate);
                transaction.commit(reason, template, streams, new TreeMap<>(positions));
            } catch (EdkException e) {
                // The last step of a commit comes after it shows.
                throw transaction.current() == commit ? publisher.unpublished(commit, e) : e;
            }
        }
        publisher.publish(transaction, commit);
    }
}
