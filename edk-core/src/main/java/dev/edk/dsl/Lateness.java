package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.ImmutablePipeline;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.NewKey;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.step.check.Rejections;
import dev.edk.internal.step.summary.LatenessStep;
import dev.edk.internal.value.Lists;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Sets aside the rows that come too late for a time window, where their source has a watermark. */
final class Lateness {
    private Lateness() {}

    /** Adds a grouping step. Under a watermark, one that groups by time first sends the late rows to a stream of their own. */
    static StreamDraft onTime(CollectionPipeline<?> input, Function<Binder, Step> make) {
        StreamDraft plain = input.draft.then(make);
        if (input.watermark.isEmpty() || !plain.problems().isEmpty()) {
            return plain;
        }
        Watermark mark = input.watermark.get();
        var pipeline = ImmutablePipeline.copyOf((Pipeline) plain.definition());
        List<Step> before = pipeline.steps().subList(0, pipeline.steps().size() - 1);
        Step step = pipeline.steps().get(before.size());
        Node key = step.mapping().keyExpression().orElseThrow();
        Set<String> timed = timeColumns(input.draft, mark);
        if (Nodes.groupers(key).stream().noneMatch(call -> ((Grouper) call.function()).timed() && reads(call, timed))) {
            return plain;
        }
        return StreamDraft.attempt(plain.name(), () -> {
            if (!plain.named()) {
                throw Code.MISPLACED.error(
                        "Late rows go to Rejected.<pipeline>, so steps that group by a watermarked time need a name.",
                        "Start them with new PipelineBuilder(name).from(stream).");
            }
            requireSourceKeys(input.draft, mark.source());
            var drops =
                    new LatenessStep(step.at(), mark.source().name(), mark.time(), mark.allowedMicros(), key, false);
            List<Step> withoutChecks = Rejections.unchecked(before);
            Pipeline rejected = pipeline.withName(StreamDefinition.REJECTED + pipeline.shortName())
                    .withView(false)
                    .withSteps(Lists.append(withoutChecks, drops.opposite().orElseThrow()));
            StreamDraft late = StreamDraft.of(rejected, input.draft.type(), plain.needs());
            return plain.withCompanion(pipeline.withSteps(Lists.concat(before, List.of(drops, step))), late);
        });
    }

    private static boolean reads(Node node, Set<String> variables) {
        return variableNames(node).anyMatch(variables::contains);
    }

    private static Stream<String> variableNames(Node root) {
        return Nodes.all(root)
                .flatMap(node -> node instanceof Node.Variable variable ? Stream.of(variable.name()) : Stream.empty());
    }

    /** The columns that derive from the watermark's time. A window over any other time is never late. */
    private static Set<String> timeColumns(StreamDraft draft, Watermark mark) {
        if (!(draft.definition() instanceof Pipeline pipeline)) {
            return variableNames(mark.time()).collect(Collectors.toSet());
        }
        Set<String> timed = timeColumns(draft.needs().get(0), mark).stream()
                .filter(name -> !EarlierRows.isEarlier(name))
                .collect(Collectors.toSet());
        int stage = 0;
        for (Step step : pipeline.steps()) {
            Set<String> before = timed;
            RowMapping mapping = step.mapping();
            Map<String, Boolean> marked = before.stream().collect(Collectors.toMap(name -> name, name -> true));
            timed = new HashSet<>(
                    EarlierRows.after(mapping.effect(), stage, marked, Map.of()).keySet());
            timed.addAll(mapping.row()
                    .map(row -> row.type().names().stream()
                            .filter(name -> reads(Nodes.get(row, name), before))
                            .map(name -> Scope.ROW + name))
                    .orElseGet(() -> before.stream().filter(name -> !EarlierRows.isEarlier(name)))
                    .toList());
            stage = mapping.stageAfter(stage);
        }
        return timed;
    }

    private static void requireSourceKeys(StreamDraft draft, StreamDraft source) {
        if (!(draft.definition() instanceof Pipeline pipeline)) {
            return;
        }
        for (Step step : pipeline.steps()) {
            if (!step.mapping().key().equals(NewKey.SAME)) {
                throw Code.MISPLACED.error(
                        "Lateness is judged in the key order of " + source.name() + ", which the " + step.name()
                                + " at " + step.at() + " gives up.",
                        "Group by time before that step, or read the source without its watermark.");
            }
        }
        requireSourceKeys(draft.needs().get(0), source);
    }
}
