package dev.edk.internal.apply;

import dev.edk.deploy.Action;
import dev.edk.deploy.Report;
import dev.edk.diagnostic.Figure;
import dev.edk.diagnostic.Level;
import dev.edk.diagnostic.Message;
import dev.edk.internal.graph.Secrets;
import dev.edk.internal.plan.Plan;
import dev.edk.internal.publish.Publisher;
import dev.edk.internal.run.MergeRun;
import dev.edk.internal.sink.Publications;
import dev.edk.internal.workspace.record.Commit;
import dev.edk.internal.workspace.record.Run;
import dev.edk.internal.workspace.record.StoredStream;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns plans and their outcomes into reports. */
final class Reports {
    private Reports() {}

    /** A path may hold a hidden variable. */
    static Report masked(Report report, Secrets secrets) {
        return new Report(
                report.streams().stream()
                        .map(each -> new Report.Change(
                                each.name(),
                                each.action(),
                                secrets.mask(each.reason()),
                                each.type(),
                                each.typeBefore(),
                                each.rows(),
                                each.millis(),
                                each.figures(),
                                each.explanation()))
                        .toList(),
                report.published().stream().map(secrets::mask).toList(),
                report.messages().stream()
                        .map(each -> new Message(each.level(), secrets.mask(each.diagnostic())))
                        .toList());
    }

    static Report planned(Plan plan, List<Publications.Target> due, Function<Plan.Item, List<String>> explain) {
        return report(
                plan,
                plan.items().stream().map(item -> change(item, item.ready(), explain.apply(item))),
                due,
                Stream.empty());
    }

    static Report done(Plan plan, List<StoredStream> streams, Publisher publisher) {
        return report(
                plan,
                IntStream.range(0, streams.size())
                        .mapToObj(i -> change(plan.items().get(i), Optional.of(streams.get(i)), List.of())),
                publisher.due(),
                Stream.concat(
                        IntStream.range(0, streams.size())
                                .boxed()
                                .flatMap(i -> streams.get(i).messages().stream()
                                        .filter(message -> message.level() == Level.WARNING
                                                || isNew(plan.items().get(i)))),
                        publisher.messages().stream()));
    }

    static Report restored(Commit before, Commit after, Publisher publisher) {
        Stream<Report.Change> kept = after.streams().stream().map(stream -> {
            Optional<StoredStream> old = before.find(stream.name());
            Action action = stream.stale().isPresent()
                    ? Action.STALE
                    : stream.waiting()
                            ? Action.WAITING
                            : stream.view()
                                    ? Action.VIEW
                                    : old.map(each -> each.identity().fingerprint())
                                                    .equals(Optional.of(
                                                            stream.identity().fingerprint()))
                                            ? Action.UNCHANGED
                                            : Action.RESTORED;
            return new Report.Change(
                    stream.name(),
                    action,
                    stream.stale().orElse(""),
                    stream.type(),
                    typeBefore(old, stream.type()),
                    stream.rows(),
                    0,
                    List.of(),
                    List.of());
        });
        return new Report(
                Stream.concat(
                                kept,
                                before.streams().stream()
                                        .filter(stream ->
                                                after.find(stream.name()).isEmpty())
                                        .map(Reports::removed))
                        .toList(),
                names(publisher.due()),
                publisher.messages());
    }

    private static Report report(
            Plan plan, Stream<Report.Change> changes, List<Publications.Target> due, Stream<Message> messages) {
        return new Report(
                Stream.concat(changes, plan.removed().stream().map(Reports::removed))
                        .toList(),
                names(due),
                Stream.concat(plan.warnings().stream().map(warning -> new Message(Level.WARNING, warning)), messages)
                        .toList());
    }

    private static List<String> names(List<Publications.Target> targets) {
        return targets.stream().map(Publications.Target::shown).toList();
    }

    private static Report.Change change(Plan.Item item, Optional<StoredStream> outcome, List<String> explanation) {
        Optional<Run> run = outcome.filter(stream -> isNew(item)).map(StoredStream::run);
        // Only the run knows whether it could use what an earlier one kept.
        Action action = run.filter(each -> item.work() instanceof Plan.Compute && item.action() != Action.VIEW)
                .map(each -> each.figures().stream()
                                .anyMatch(figure -> figure.name().equals(MergeRun.FILES_MERGED)
                                        && !figure.value().equals("0"))
                        ? Action.MERGED
                        : Action.BUILT)
                .orElse(item.action());
        return new Report.Change(
                item.name(),
                action,
                item.reason(),
                item.layout().type(),
                typeBefore(item.before(), item.layout().type()),
                outcome.map(StoredStream::rows).orElse(OptionalLong.empty()),
                run.map(Run::millis).orElse(0L),
                run.stream()
                        .flatMap(each -> each.figures().stream())
                        .filter(Figure::counted)
                        .toList(),
                explanation);
    }

    private static Optional<StreamType> typeBefore(Optional<StoredStream> before, StreamType now) {
        return before.map(StoredStream::type).filter(type -> !type.whole().equals(now.whole()));
    }

    /** Whether its run belongs to this change. */
    private static boolean isNew(Plan.Item item) {
        return item.ready().isEmpty() || item.action() == Action.BUILT;
    }

    private static Report.Change removed(StoredStream stream) {
        return new Report.Change(
                stream.name(),
                Action.REMOVED,
                "the template no longer has it",
                stream.type(),
                Optional.empty(),
                OptionalLong.empty(),
                0,
                List.of(),
                List.of());
    }
}
