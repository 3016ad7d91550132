package dev.edk.internal.describe;

import dev.edk.internal.change.Rule;
import dev.edk.internal.export.TypeTable;
import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.PipelineTypes;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.internal.pipeline.Lowering;
import dev.edk.internal.program.Precautions;
import dev.edk.internal.program.Program;
import dev.edk.internal.program.Queries;
import dev.edk.internal.render.Outline;
import dev.edk.internal.render.Renderer;
import dev.edk.internal.sql.Dialect;
import dev.edk.internal.step.query.SqlStep;
import dev.edk.internal.tree.Relation;
import dev.edk.internal.tree.Trees;
import dev.edk.type.StreamType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What {@code --explain} shows of a stream: a pipeline's steps with their types, how it refreshes, its plan and its SQL. */
public final class Explanation {
    private Explanation() {}

    public static List<String> of(Graph graph, StreamDefinition stream, Dialect dialect) {
        if (!(stream instanceof Pipeline pipeline)) {
            return TypeTable.lines(graph.type(stream.name()));
        }
        PipelineTypes types = new PipelineTypes(pipeline, graph::type);
        List<String> lines = new ArrayList<>();
        for (Pipeline chain : pipeline.unnamed()) {
            lines.add(chain.name() + ":");
            steps(chain, types).forEach(line -> lines.add("  " + line));
        }
        lines.addAll(steps(pipeline, types));
        Program program = Lowering.of(pipeline, graph, dialect).lower(Precautions.NONE);
        Set<Integer> premised = IntStream.range(0, program.checks().size())
                .boxed()
                .filter(i -> program.checks().get(i).premise().isPresent())
                .collect(Collectors.toSet());
        Queries trees = Queries.of(program, premised, List.of());
        lines.add("refresh:");
        rules(trees)
                .forEach((step, rule) ->
                        lines.add("  " + step + " " + (pipeline.readsClock() ? Rule.WHOLE : rule).words()));
        if (holdsSecret(graph, pipeline)) {
            lines.add("The plan and the SQL are left out, because they hold a hidden variable.");
            return lines.stream().map(new UnnamedSteps(pipeline)::inWords).toList();
        }
        Queries queries = trees.finished(program);
        Renderer renderer = new Renderer(dialect);
        lines.add("plan:");
        Outline.of(queries.result().orElseThrow()).forEach(line -> lines.add("  " + line));
        program.checks()
                .forEach(check -> check.premise()
                        .ifPresent(premise -> lines.add("  once for its content: that the key of "
                                + String.join(" with ", premise.reads()) + " is unique  ("
                                + check.problem().location() + ")")));
        lines.add("SQL:");
        queries.checks()
                .forEach((index, query) -> renderer.render(query)
                        .lines("the check at "
                                + program.checks().get(index).problem().location())
                        .forEach(line -> lines.add("  " + line)));
        renderer.render(queries.result().orElseThrow()).lines("the result").forEach(line -> lines.add("  " + line));
        return lines.stream().map(new UnnamedSteps(pipeline)::inWords).toList();
    }

    /** For each step, the dearest rule among its nodes. */
    private static Map<String, Rule> rules(Queries trees) {
        List<Relation> roots = Stream.concat(
                        trees.result().stream(),
                        trees.checks().values().stream().map(Queries::counted))
                .toList();
        return Trees.inputsFirst(roots).stream()
                .filter(node -> node.origin().at().known() && (!node.inputs().isEmpty() || Rule.of(node) == Rule.WHOLE))
                .sorted(Comparator.comparingInt(node -> node.origin().step()))
                .collect(Collectors.toMap(
                        node -> node.origin().operation() + " at "
                                + node.origin().at(),
                        Rule::of,
                        BinaryOperator.maxBy(Comparator.<Rule>naturalOrder()),
                        LinkedHashMap::new));
    }

    /** A view's steps are within the SQL of its readers. */
    private static boolean holdsSecret(Graph graph, Pipeline pipeline) {
        return pipeline.allSteps()
                        .anyMatch(step -> step instanceof SqlStep own
                                && !graph.secrets().mask(own.sql()).equals(own.sql()))
                || pipeline.allSteps()
                        .flatMap(Step::nodes)
                        .anyMatch(node -> node instanceof Node.Literal literal && literal.hidden())
                || pipeline.reads().stream()
                        .map(graph::stream)
                        .anyMatch(
                                input -> input instanceof Pipeline other && other.view() && holdsSecret(graph, other));
    }

    private static List<String> steps(Pipeline chain, PipelineTypes types) {
        List<VisibleRows> stages = types.stages(chain);
        List<String> lines = new ArrayList<>();
        if (!chain.input().equals(Pipeline.NOTHING)) {
            lines.add("from " + chain.input());
            TypeTable.lines(stages.get(0).type()).forEach(line -> lines.add("  " + line));
        }
        for (int i = 0; i < chain.steps().size(); i++) {
            Step step = chain.steps().get(i);
            lines.add(step.name() + " " + step.detail() + "  (" + step.at() + ")");
            StreamType before = stages.get(i).type();
            StreamType after = stages.get(i + 1).type();
            // A step that makes other rows is easier read whole than as a change.
            List<String> changes = TypeTable.changes(before, after);
            (changes.size() < after.flatColumns().size() ? changes : TypeTable.lines(after))
                    .forEach(line -> lines.add("  " + line));
        }
        return lines;
    }
}
