package dev.edk.internal.apply;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Figure;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.graph.Secrets;
import dev.edk.internal.plan.Plan;
import dev.edk.internal.publish.Publisher;
import dev.edk.internal.sink.Publications;
import dev.edk.internal.value.Lists;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.StreamType;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.Stream;

/** Turns plans and their outcomes into reports. It masks the secrets, since a path may hold a hidden variable. */
record Reports(Secrets secrets) {
    Report planned(
            Plan plan,
            List<Publications.Target> due,
            List<Message> warnings,
            Function<Plan.Item, List<String>> explain) {
        Stream<Report.Change> changes =
                plan.items().stream().map(item -> change(item, item.ready(), explain.apply(item)));
        return report(changes, plan.removed().stream(), due, Lists.concat(warnings(plan), warnings));
    }

    /** A stream that was only kept repeats its warnings, but not its logs, nor that a file has gone. */
    static List<Message> messages(Plan.Item item, StoredStream stream) {
        return stream.messages().stream()
                .filter(message -> isNew(item)
                        || (message.level() == Level.WARNING
                                && message.diagnostic().code() != Code.FILE_GONE))
                .toList();
    }

    /** There is a stream for each item of the plan. {@code more} are the messages that no stream holds. */
    Report done(Plan plan, List<StoredStream> streams, Publisher publisher, List<Message> more) {
        List<Report.Change> changes = new ArrayList<>();
        List<Message> messages = new ArrayList<>(warnings(plan));
        for (int i = 0; i < streams.size(); i++) {
            Plan.Item item = plan.items().get(i);
            changes.add(change(item, Optional.of(streams.get(i)), List.of()));
            messages.addAll(messages(item, streams.get(i)));
        }
        messages.addAll(more);
        messages.addAll(publisher.messages());
        return report(changes.stream(), plan.removed().stream(), publisher.due(), messages);
    }

    Report restored(Commit before, Commit after, Publisher publisher, List<Diagnostic> warnings) {
        return report(
                after.streams().stream().map(stream -> restored(before.find(stream.name()), stream)),
                before.streams().stream()
                        .filter(stream -> after.find(stream.name()).isEmpty()),
                publisher.due(),
                Lists.concat(
                        warnings.stream()
                                .map(warning -> new Message(Level.WARNING, warning))
                                .toList(),
                        publisher.messages()));
    }

    private Report.Change restored(Optional<StoredStream> old, StoredStream stream) {
        boolean same = old.isPresent() && old.get().fingerprint().equals(stream.fingerprint());
        Action action = stream.stale().isPresent()
                ? Action.STALE
                : stream.waiting()
                        ? Action.WAITING
                        : stream.view() ? Action.VIEW : same ? Action.UNCHANGED : Action.RESTORED;
        return withoutRun(stream, action, stream.stale().orElse(""), typeBefore(old, stream.type()), stream.rows());
    }

    private Report report(
            Stream<Report.Change> changes,
            Stream<StoredStream> removed,
            List<Publications.Target> due,
            List<Message> messages) {
        Stream<Report.Change> removals = removed.map(stream -> withoutRun(
                stream, Action.REMOVED, "the template no longer has it", Optional.empty(), OptionalLong.empty()));
        return new Report(
                Stream.concat(changes, removals).toList(),
                due.stream().map(target -> secrets.mask(target.shown())).toList(),
                messages.stream()
                        .map(each -> new Message(each.level(), secrets.mask(each.diagnostic())))
                        .toList());
    }

    private static List<Message> warnings(Plan plan) {
        return plan.warnings().stream()
                .map(warning -> new Message(Level.WARNING, warning))
                .toList();
    }

    private Report.Change change(Plan.Item item, Optional<StoredStream> outcome, List<String> explanation) {
        Optional<Run> run = outcome.filter(stream -> isNew(item)).map(StoredStream::run);
        return new Report.Change(
                item.name(),
                item.action(),
                secrets.mask(item.reason()),
                item.layout().type(),
                typeBefore(item.before(), item.layout().type()),
                outcome.map(StoredStream::rows).orElse(OptionalLong.empty()),
                run.map(Run::millis).orElse(0L),
                run.stream()
                        .flatMap(each -> each.figures().stream())
                        .filter(Figure::counted)
                        .toList(),
                explanation,
                item.definition().hasSql());
    }

    private static Optional<StreamType> typeBefore(Optional<StoredStream> before, StreamType now) {
        return before.map(StoredStream::type).filter(type -> !type.whole().equals(now.whole()));
    }

    /** Whether its run belongs to this change. */
    private static boolean isNew(Plan.Item item) {
        return item.ready().isEmpty() || item.action() == Action.BUILT || item.action() == Action.MERGED;
    }

    private Report.Change withoutRun(
            StoredStream stream, Action action, String reason, Optional<StreamType> typeBefore, OptionalLong rows) {
        return new Report.Change(
                stream.name(),
                action,
                secrets.mask(reason),
                stream.type(),
                typeBefore,
                rows,
                0,
                List.of(),
                List.of(),
                false);
    }
}
