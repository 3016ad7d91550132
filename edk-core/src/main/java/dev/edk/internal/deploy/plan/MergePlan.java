package dev.edk.internal.deploy.plan;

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
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A refresh by merging, as planned. {@code wanted} has, for each file of the folder, the hash of all that its partial results depend on. {@code step} is the number of the aggregate. */
public record MergePlan(Map<String, String> wanted, List<Segment> stored, int step) {
    /** Why a pipeline cannot be refreshed by merging, if it cannot. */
    public static Optional<String> obstacle(Graph graph, StreamDefinition.Pipeline pipeline) {
        if (pipeline.view()) {
            return Optional.of("it is a view, which each reader computes");
        }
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
                    .filter(MergePlan::needsAllFiles)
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
    private static List<Step> firstHalf(StreamDefinition.Pipeline pipeline) {
        return pipeline.steps()
                .subList(
                        0,
                        IntStream.range(0, pipeline.steps().size())
                                        .filter(i -> pipeline.steps().get(i) instanceof Step.Aggregate)
                                        .findFirst()
                                        .orElse(-1)
                                + 1);
    }

    static MergePlan of(StreamDefinition.Pipeline pipeline, Function<String, Plan.Item> items, List<Segment> stored) {
        List<Step> steps = firstHalf(pipeline);
        Plan.Item source = items.apply(pipeline.input());
        List<StreamDefinition.Pipeline> unnamed = new ArrayList<>();
        Set<String> reads = steps.stream()
                .flatMap(step -> StepOutline.of(step).reads())
                .collect(Collectors.toCollection(HashSet::new));
        // Each chain without a name is listed after those that it reads.
        for (int i = pipeline.unnamed().size() - 1; i >= 0; i--) {
            StreamDefinition.Pipeline chain = pipeline.unnamed().get(i);
            if (reads.remove(chain.name())) {
                unnamed.add(chain);
                reads.addAll(chain.reads());
            }
        }
        String shared = Identity.of(
                        source.identity().definition()
                                + Stream.concat(steps.stream(), unnamed.stream())
                                        .map(TemplateJson::canonical)
                                        .collect(Collectors.joining()),
                        reads.stream()
                                .collect(Collectors.toMap(
                                        name -> name,
                                        name -> items.apply(name).identity().fingerprint())))
                .fingerprint();
        Map<String, String> wanted = new TreeMap<>();
        if (source.work() instanceof Plan.Load load) {
            load.files().forEach(file -> wanted.put(file.origin(), Sha256.of(shared, file.content())));
        } else {
            source.ready()
                    .orElseThrow()
                    .segments()
                    .forEach(segment -> wanted.put(segment.origin(), Sha256.of(shared, segment.content())));
        }
        return new MergePlan(
                wanted,
                stored.stream()
                        .filter(segment -> PartialResults.current(segment, wanted))
                        .toList(),
                steps.size());
    }

    boolean reuses() {
        return !stored.isEmpty();
    }
}
