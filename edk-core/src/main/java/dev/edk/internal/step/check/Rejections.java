package dev.edk.internal.step.check;

import dev.edk.diagnostic.Location;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.ImmutablePipeline;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.PipelineTypes;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.step.row.FilterStep;
import dev.edk.internal.step.row.SelectStep;
import dev.edk.internal.step.stack.UnionStep;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.Type;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes the stream "Rejected.name" of a pipeline that has {@link RejectStep}s: for each of them the steps before it, and then the rows that it drops. */
public final class Rejections {
    private final Graph graph;
    private final Pipeline owner;
    private final PipelineTypes types;

    /** Steps that end at some rejected rows, and the node of their reason, which is null for any other row. */
    private record Branch(Pipeline steps, List<Field> columns, Node reason, Location at) {}

    private Rejections(Graph graph, Pipeline owner) {
        this.graph = graph;
        this.owner = owner;
        types = new PipelineTypes(owner, graph::type);
    }

    /** The streams of a template with the rejected rows of each pipeline. Late rows, which have such a stream already, join them there. */
    public static List<StreamDefinition> added(List<StreamDefinition> streams) {
        List<Pipeline> owners = streams.stream()
                .filter(stream -> stream.name().startsWith(StreamDefinition.PIPELINE)
                        && stream.allSteps().anyMatch(RejectStep.class::isInstance))
                .map(Pipeline.class::cast)
                .toList();
        if (owners.isEmpty()) {
            return streams;
        }
        Graph graph = new Graph(streams, List.of());
        List<StreamDefinition> all = new ArrayList<>(streams);
        for (Pipeline owner : owners) {
            Pipeline rejected = new Rejections(graph, owner).stream();
            all.removeIf(stream -> stream.name().equals(rejected.name()));
            all.add(all.indexOf(owner) + 1, rejected);
        }
        return all;
    }

    /** The steps without their checks, which the pipeline itself runs. */
    public static List<Step> unchecked(List<Step> steps) {
        return steps.stream()
                .filter(step -> !(step instanceof CheckStep))
                .map(step -> step instanceof RejectStep reject ? reject.filter() : step)
                .toList();
    }

    private static Pipeline unchecked(Pipeline chain, int steps) {
        return ImmutablePipeline.of(
                chain.name(), chain.at(), chain.input(), unchecked(chain.steps().subList(0, steps)));
    }

    private List<Branch> branches(String name) {
        List<Branch> branches = new ArrayList<>();
        for (Pipeline chain : Lists.append(owner.unnamed(), owner)) {
            for (int i = 0; i < chain.steps().size(); i++) {
                if (chain.steps().get(i) instanceof RejectStep step) {
                    Node reason = ImmutableNode.Call.of(
                            LogicFunction.IF_ELSE,
                            List.of(step.condition(), step.message(), Nodes.nullLike(step.message())),
                            step.at());
                    Branch branch = new Branch(
                            unchecked(chain, i),
                            types.stages(chain).get(i).type().columns(),
                            reason,
                            step.at());
                    // Chains that begin alike have the same step.
                    if (branches.stream()
                            .noneMatch(other -> other.reason.equals(reason)
                                    && other.steps.input().equals(chain.input())
                                    && other.steps.steps().equals(branch.steps.steps()))) {
                        branches.add(branch);
                    }
                }
            }
        }
        if (graph.has(name) && graph.stream(name) instanceof Pipeline late) {
            branches.add(new Branch(
                    unchecked(late, late.steps().size()),
                    graph.type(name).columns(),
                    Nodes.literal(Type.STRING, "late"),
                    late.at()));
        }
        return branches;
    }

    private Pipeline stream() {
        String name = StreamDefinition.REJECTED + owner.shortName();
        List<Branch> branches = branches(name);
        // A column is null in the rows of a step that does not have it. Two of one name but unlike types are told
        // apart.
        Map<String, Type> columns = new LinkedHashMap<>();
        List<Map<String, Field>> own = new ArrayList<>();
        for (Branch branch : branches) {
            own.add(new HashMap<>());
            for (Field column : branch.columns()) {
                String shown = column.name();
                while (columns.getOrDefault(shown, column.type())
                                .tryUnion(column.type())
                                .isEmpty()
                        || own.get(own.size() - 1).containsKey(shown)) {
                    shown += "_";
                }
                columns.putIfAbsent(shown, column.type());
                own.get(own.size() - 1).put(shown, column);
            }
        }
        String reason = Stream.iterate("reason", taken -> taken + "_")
                .filter(free -> columns.keySet().stream().noneMatch(free::equalsIgnoreCase))
                .findFirst()
                .orElseThrow();
        List<Pipeline> chains = Lists.zip(branches, own, (branch, held) -> chain(branch, columns, held, reason));
        List<Pipeline> others = IntStream.range(1, chains.size())
                .<Pipeline>mapToObj(i -> ImmutablePipeline.copyOf(chains.get(i)).withName(name + "#" + i))
                .toList();
        List<Step> steps = others.isEmpty()
                ? chains.get(0).steps()
                : Lists.append(
                        chains.get(0).steps(),
                        new UnionStep(
                                owner.at(), others.stream().map(Pipeline::name).toList()));
        ImmutablePipeline rejected = ImmutablePipeline.of(
                        name, owner.at(), chains.get(0).input(), steps)
                .withDescriptions(Map.of(StreamDefinition.ITSELF, "The rows that " + owner.name() + " has set aside"));
        return rejected.withUnnamed(needed(
                rejected,
                Lists.concat(
                        owner.unnamed().stream()
                                .map(chain -> unchecked(chain, chain.steps().size()))
                                .toList(),
                        others)));
    }

    private static Pipeline chain(Branch branch, Map<String, Type> columns, Map<String, Field> own, String reason) {
        Map<String, Node> row = new LinkedHashMap<>();
        columns.forEach((name, type) -> row.put(
                name,
                Optional.ofNullable(own.get(name))
                        .map(column -> Nodes.variable(Scope.ROW + column.name(), column.type()))
                        .orElseGet(() -> Nodes.literal(type.orNull(), null))));
        row.put(reason, branch.reason());
        Node isNull = ImmutableNode.Call.of(
                LogicFunction.IS_NULL,
                List.of(Nodes.variable(Scope.ROW + reason, branch.reason().type())),
                branch.at());
        return ImmutablePipeline.copyOf(branch.steps())
                .withSteps(Lists.concat(
                        branch.steps().steps(),
                        List.of(
                                new SelectStep(
                                        branch.at(), Nodes.struct(row, Map.of(reason, "Why the row was set aside"))),
                                new FilterStep(
                                        branch.at(),
                                        ImmutableNode.Call.of(LogicFunction.NOT, List.of(isNull), branch.at())))));
    }

    /** Those of some chains without a name that a pipeline reads, in their order. Each comes after those that it reads. */
    private static List<Pipeline> needed(Pipeline pipeline, List<Pipeline> chains) {
        Set<String> read = new HashSet<>(pipeline.reads());
        Deque<Pipeline> needed = new ArrayDeque<>();
        for (int i = chains.size() - 1; i >= 0; i--) {
            if (read.contains(chains.get(i).name())) {
                read.addAll(chains.get(i).reads());
                needed.push(chains.get(i));
            }
        }
        return List.copyOf(needed);
    }
}
