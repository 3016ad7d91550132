package dev.edk.deploy;

import dev.edk.diagnostic.Text;
import dev.edk.internal.function.summary.Aggregation;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.TemplateJson;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepOutline;
import dev.edk.internal.run.PartialResults;
import dev.edk.internal.value.Sha256;
import dev.edk.internal.workspace.record.Identity;
import dev.edk.internal.workspace.record.Segment;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A refresh by merging, as planned. {@code wanted} has, for each file of the folder, the hash of all that its partial results depend on. */
record Refresh(Map<String, String> wanted, List<Segment> stored) {
    /** Why a pipeline cannot be refreshed by merging, if it cannot. */
    static Optional<String> obstacle(Graph graph, StreamDefinition.Pipeline pipeline) {
        if (!(graph.has(pipeline.input())
                && graph.stream(pipeline.input()) instanceof StreamDefinition.FileSource source
                && source.glob().isPresent()
                && source.key().isEmpty())) {
            return Optional.of("its input is not a `files` source keyed by position");
        }
        List<Step> steps = firstHalf(pipeline);
        if (steps.isEmpty()) {
            return Optional.of("it has no `aggregate` step");
        }
        for (Step step : steps) {
            StepOutline outline = StepOutline.of(step);
            boolean alone = step instanceof Step.Filter
                    || step instanceof Step.Select
                    || step instanceof Step.Disaggregate
                    || step instanceof Step.Aggregate
                    || (step instanceof Step.Check check && !check.summary());
            if (!alone) {
                return Optional.of("the " + outline.name() + " at " + step.at()
                        + " comes before its aggregate, and counts or compares the rows of all files");
            }
            Optional<Node> across = outline.expressions().stream()
                    .flatMap(Nodes::all)
                    .filter(Refresh::needsAllFiles)
                    .findFirst();
            if (across.isPresent()) {
                return Optional.of(Text.shorten(Formula.of(across.get()), 80) + " at " + step.at() + " does not merge");
            }
        }
        return Optional.empty();
    }

    private static boolean needsAllFiles(Node node) {
        if (node instanceof Node.Aggregate aggregate) {
            return aggregate.function() == Aggregation.CUSTOM
                    ? !Nodes.operands(aggregate.operands()).code(1).merges()
                    : aggregate.function().merge() != Aggregation.Merge.MERGES;
        }
        return node instanceof Node.Over
                || (node instanceof Node.Call call
                        && call.function() instanceof Grouper grouper
                        && grouper.reach() == Grouper.Reach.ALL_ROWS);
    }

    /** The steps up to and including the first aggregate. */
    static List<Step> firstHalf(StreamDefinition.Pipeline pipeline) {
        return pipeline.steps()
                .subList(
                        0,
                        IntStream.range(0, pipeline.steps().size())
                                        .filter(i -> pipeline.steps().get(i) instanceof Step.Aggregate)
                                        .findFirst()
                                        .orElse(-1)
                                + 1);
    }

    static Refresh plan(StreamDefinition.Pipeline pipeline, Function<String, Plan.Item> items, List<Segment> stored) {
        List<Step> steps = firstHalf(pipeline);
        Plan.Item source = items.apply(pipeline.input());
        String shared = Identity.of(
                        source.identity().definition()
                                + steps.stream().map(TemplateJson::canonical).collect(Collectors.joining()),
                        steps.stream()
                                .flatMap(step -> StepOutline.of(step).reads())
                                .distinct()
                                .collect(Collectors.toMap(
                                        name -> name,
                                        name -> items.apply(name).identity().fingerprint())))
                .fingerprint();
        Map<String, String> wanted = new TreeMap<>();
        source.ready()
                .ifPresentOrElse(
                        ready -> ready.segments()
                                .forEach(segment -> wanted.put(segment.origin(), Sha256.of(shared, segment.content()))),
                        () -> source.inputs()
                                .forEach(input -> wanted.put(input.origin(), Sha256.of(shared, input.content()))));
        return new Refresh(
                wanted,
                stored.stream()
                        .filter(segment -> PartialResults.current(segment, wanted))
                        .toList());
    }

    boolean reuses() {
        return !stored.isEmpty();
    }
}
