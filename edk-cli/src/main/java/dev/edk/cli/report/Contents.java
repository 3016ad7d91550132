package dev.edk.cli.report;

import static java.util.Objects.requireNonNull;

import dev.edk.internal.apply.TaskLog;
import dev.edk.internal.describe.Descriptions;
import dev.edk.internal.describe.KnownOperators;
import dev.edk.internal.describe.Lineage;
import dev.edk.internal.describe.RowMeaning;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.SinkDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.read.CommitReader;
import dev.edk.internal.workspace.record.StoredStream;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** All that the page shows. It is gathered first, because the status at the top depends on the rest. */
final class Contents {
    private final CommitReader reader;
    private final Optional<TaskLog.Failure> failure;
    private final Lineage lineage;
    private final Descriptions descriptions;
    private final Map<String, Subject> subjects = new LinkedHashMap<>();
    private final Map<String, Sample> samples = new HashMap<>();
    private final Map<String, List<DroppingStep>> drops = new HashMap<>();
    private final List<Notice> notices = new ArrayList<>();

    Contents(CommitReader reader) {
        this.reader = reader;
        failure = TaskLog.lastFailure(reader.workspace())
                .filter(last ->
                        reader.current() && last.commit() == reader.commit().number());
        lineage = new Lineage(reader.graph());
        descriptions = new Descriptions(reader.graph());
        failure.ifPresent(last -> last.errors().forEach(error -> notices.add(Notice.ofFailure(error))));
        for (StreamDefinition stream : reader.graph().streams()) {
            StoredStream stored = reader.stream(stream.name());
            Sample sample = Sample.of(reader, stored, subtotals(stream.name()));
            if (stream instanceof Pipeline pipeline && sample.problem().isEmpty()) {
                drops.put(stream.name(), DroppingStep.of(reader, pipeline, sample.figures()));
            }
            subjects.put(stream.name(), Subject.of(stream, stored));
            samples.put(stream.name(), sample);
            sample.problem()
                    .ifPresent(problem -> notices.add(new Notice(Notice.Severity.WARNING, stream.name(), problem)));
            notices.addAll(Notice.of(stored));
        }
        for (SinkDefinition sink : reader.graph().sinks()) {
            subjects.put(Subject.name(sink), Subject.of(sink));
            whyUnpublished(sink).ifPresent(notices::add);
        }
    }

    private Optional<Notice> whyUnpublished(SinkDefinition sink) {
        if (failure.stream()
                .flatMap(last -> last.errors().stream())
                .anyMatch(error ->
                        error.details().getOrDefault("behind", "").lines().anyMatch(sink.name()::equals))) {
            return Optional.of(unpublished(sink, Notice.Severity.STALE, "writing it failed"));
        }
        return sink.sheets().stream()
                .map(sheet -> reader.stream(sheet.stream()))
                .filter(stream -> stream.stale().isPresent() || stream.waiting())
                .findFirst()
                .map(stream -> stream.stale().isPresent()
                        ? unpublished(sink, Notice.Severity.STALE, stream.name() + " is stale")
                        : unpublished(sink, Notice.Severity.WAITING, stream.name() + " waits"));
    }

    private static Notice unpublished(SinkDefinition sink, Notice.Severity severity, String reason) {
        return Notice.of(severity, Subject.name(sink), "Not published from this commit, because " + reason + ".");
    }

    CommitReader reader() {
        return reader;
    }

    /** The last change, if it came after this commit or with it, and failed. */
    Optional<TaskLog.Failure> failure() {
        return failure;
    }

    Lineage lineage() {
        return lineage;
    }

    Descriptions descriptions() {
        return descriptions;
    }

    /** The streams, each after those that it reads, and then the sinks. */
    List<Subject> subjects() {
        return List.copyOf(subjects.values());
    }

    boolean has(String name) {
        return subjects.containsKey(name);
    }

    Subject subject(String name) {
        return requireNonNull(subjects.get(name));
    }

    Sample sample(String stream) {
        return requireNonNull(samples.get(stream));
    }

    List<DroppingStep> drops(String stream) {
        return drops.getOrDefault(stream, List.of());
    }

    /** The rows of a stale stream may be of other steps than the template's. */
    Subtotals subtotals(String stream) {
        return new Subtotals(
                reader.type(stream),
                RowMeaning.of(reader.graph(), stream)
                        .keying()
                        .filter(step -> reader.type(stream)
                                .key()
                                .equals(reader.graph().type(stream).key())));
    }

    List<Notice> notices(Notice.Severity severity) {
        return notices.stream().filter(notice -> notice.severity() == severity).toList();
    }

    List<Notice> notices(String name) {
        return notices.stream().filter(notice -> notice.stream().equals(name)).toList();
    }

    /** The label of the gravest notice about a stream or a sink, or nothing if all is well. */
    String mark(String name) {
        return notices(name).stream()
                .map(Notice::severity)
                .filter(severity -> severity != Notice.Severity.LOG)
                .min(Comparator.naturalOrder())
                .map(Notice.Severity::label)
                .orElse("");
    }

    /** Whether the profile lets the page name all operators of a stream. */
    boolean showsFormulas(String stream) {
        return new KnownOperators(reader.settings().profile()).allKnownIn(reader.graph(), stream, input -> false);
    }
}
