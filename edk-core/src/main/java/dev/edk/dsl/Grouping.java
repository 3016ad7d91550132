package dev.edk.dsl;

import dev.edk.diagnostic.Code;
import dev.edk.internal.function.summary.Grouper;
import dev.edk.internal.graph.ImmutableStreamDefinition;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.ImmutableStep;
import dev.edk.internal.graph.step.JoinKind;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepOutline;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Makes the steps that group rows. */
final class Grouping {
    private Grouping() {}

    static <R extends Row, K extends Expr<?>, O extends Row> CollectionPipeline<O> aggregate(
            CollectionPipeline<R> input, Function<R, K> group, BiFunction<R, K, O> summary) {
        Output<O> output = new Output<>();
        return new CollectionPipeline<>(
                onTime(input, binder -> {
                    R row = input.input(binder);
                    K key = group.apply(row);
                    Node keyNode = binder.close(key);
                    Node value = output.keepRow(
                            binder, summary.apply(row, Calls.like(key, binder.variable(Scope.GROUP, keyNode.type()))));
                    return ImmutableStep.Aggregate.of(Caller.location(), Optional.of(keyNode), grouped(value, keyNode));
                }),
                output,
                Optional.empty());
    }

    static <R extends Row, O extends Row> CollectionPipeline<O> crosstab(
            CollectionPipeline<R> input,
            Function<R, ? extends Expr<?>> row,
            Function<R, ? extends Expr<?>> column,
            Function<R, O> summary) {
        Output<O> output = new Output<>();
        return new CollectionPipeline<>(
                onTime(input, binder -> {
                    R fields = input.input(binder);
                    return ImmutableStep.Crosstab.of(
                            Caller.location(),
                            binder.close(row.apply(fields)),
                            binder.close(column.apply(fields)),
                            output.keepRow(binder, summary.apply(fields)));
                }),
                output,
                Optional.empty());
    }

    static <R extends Row, O extends Row> CollectionPipeline<O> rollup(
            CollectionPipeline<R> input, Function<R, ? extends Expr<?>> keys, Function<R, O> summary, boolean cube) {
        Output<O> output = new Output<>();
        return new CollectionPipeline<>(
                onTime(input, binder -> {
                    R row = input.input(binder);
                    Expr<?> given = keys.apply(row);
                    Node key = Nodes.struct(namedParts(binder, given), describedParts(given));
                    Node group = Nodes.variable(Scope.GROUP, Step.Rollup.keyType(key.type(), cube));
                    Map<Node, Node> parts = new HashMap<>();
                    key.type().names().forEach(name -> keyParts(Nodes.get(key, name), Nodes.get(group, name), parts));
                    // Within an aggregation a part is still each row's own, also in a total over it.
                    Node value = Nodes.rewrite(
                            output.keepRow(binder, summary.apply(row)),
                            node -> node instanceof Node.Aggregate
                                    ? Optional.of(node)
                                    : Optional.ofNullable(parts.get(node)));
                    return ImmutableStep.Rollup.of(Caller.location(), key, value, cube);
                }),
                output,
                Optional.empty());
    }

    /** What the author says of the parts of a key. */
    static Map<String, String> describedParts(Expr<?> key) {
        return key.node() instanceof Node.Struct row ? row.descriptions() : Map.of();
    }

    /** The parts of a key by name. One value is its only part. */
    static Map<String, Node> namedParts(Binder binder, Expr<?> key) {
        Map<String, Node> parts = new LinkedHashMap<>();
        (key instanceof Row row ? row.columns() : Map.of(key.nameOr("key"), key))
                .forEach((name, part) -> parts.put(name, binder.close(part)));
        return parts;
    }

    /** Reads whatever is grouped by from the key, and tells each aggregation that its group has a row. */
    private static Node grouped(Node value, Node key) {
        Map<Node, Node> parts = new HashMap<>();
        keyParts(key, Nodes.variable(Scope.GROUP, key.type()), parts);
        return Nodes.rewrite(
                Nodes.substitute(value, parts),
                node -> node instanceof Node.Aggregate aggregate
                        ? Optional.of(ImmutableNode.Aggregate.copyOf(aggregate).withGrouped(true))
                        : Optional.empty());
    }

    private static void keyParts(Node part, Node fromKey, Map<Node, Node> parts) {
        if (!(part instanceof Node.Literal)) {
            parts.putIfAbsent(part, fromKey);
        }
        if (part instanceof Node.Struct struct) {
            struct.names().forEach(name -> keyParts(Nodes.get(struct, name), Nodes.get(fromKey, name), parts));
        }
    }

    /** Adds a grouping step. Under a watermark, one that groups by time first sends the late rows to a stream of their own. */
    private static StreamDraft onTime(CollectionPipeline<?> input, Function<Binder, Step> make) {
        StreamDraft plain = input.part.then(make);
        if (input.watermark.isEmpty() || !plain.problems().isEmpty()) {
            return plain;
        }
        Watermark mark = input.watermark.get();
        var pipeline = ImmutableStreamDefinition.Pipeline.copyOf((StreamDefinition.Pipeline) plain.definition());
        List<Step> before = pipeline.steps().subList(0, pipeline.steps().size() - 1);
        Step step = pipeline.steps().get(before.size());
        Node key = step instanceof Step.Crosstab table
                ? ImmutableNode.Struct.of(List.of("row", "column"), List.of(table.row(), table.column()))
                : StepOutline.key(step).orElseThrow();
        Set<String> timed = timeColumns(input.part, mark);
        if (Nodes.groupers(key).stream().noneMatch(call -> ((Grouper) call.function()).timed() && reads(call, timed))) {
            return plain;
        }
        return StreamDraft.attempt(plain.name(), () -> {
            if (!plain.named()) {
                throw Code.MISPLACED
                        .because(
                                "Late rows go to Rejected.<pipeline>, so steps that group by a watermarked time need a name.")
                        .withHelp("Start them with new PipelineBuilder(name).from(stream).")
                        .error();
            }
            requireSourceKeys(input.part, mark.source());
            var drops = ImmutableStep.Lateness.of(
                    step.at(), mark.source().name(), mark.time(), mark.allowedMicros(), key, false);
            StreamDraft late = StreamDraft.of(
                    pipeline.withName(StreamDefinition.REJECTED + pipeline.shortName())
                            .withView(false)
                            .withSteps(Stream.concat(
                                            before.stream().filter(each -> !(each instanceof Step.Check)),
                                            Stream.of(drops.withKeepsLate(true)))
                                    .toList()),
                    input.part.type(),
                    plain.needs());
            return plain.along(
                    pipeline.withSteps(Stream.concat(before.stream(), Stream.of(drops, step))
                            .toList()),
                    late);
        });
    }

    private static boolean reads(Node node, Set<String> variables) {
        return Nodes.all(node)
                .anyMatch(part -> part instanceof Node.Variable variable && variables.contains(variable.name()));
    }

    /** The columns that derive from the watermark's time. A window over any other time is never late. */
    private static Set<String> timeColumns(StreamDraft part, Watermark mark) {
        if (!(part.definition() instanceof StreamDefinition.Pipeline pipeline)) {
            return Nodes.all(mark.time())
                    .flatMap(node ->
                            node instanceof Node.Variable variable ? Stream.of(variable.name()) : Stream.empty())
                    .collect(Collectors.toSet());
        }
        Set<String> timed = timeColumns(part.needs().get(0), mark).stream()
                .filter(name -> !EarlierRows.isEarlier(name))
                .collect(Collectors.toSet());
        int stage = 0;
        for (Step step : pipeline.steps()) {
            Set<String> before = timed;
            timed = new HashSet<>(EarlierRows.after(
                            step,
                            stage,
                            before.stream().collect(Collectors.toMap(name -> name, name -> true)),
                            Map.of())
                    .keySet());
            timed.addAll(StepOutline.value(step)
                    .map(row -> row.type().names().stream()
                            .filter(name -> reads(Nodes.get(row, name), before))
                            .map(name -> Scope.ROW + name))
                    .orElseGet(() -> before.stream().filter(name -> !EarlierRows.isEarlier(name)))
                    .toList());
            stage += EarlierRows.effect(step) == EarlierRows.Effect.SAME ? 0 : 1;
        }
        return timed;
    }

    private static void requireSourceKeys(StreamDraft part, StreamDraft source) {
        if (!(part.definition() instanceof StreamDefinition.Pipeline pipeline)) {
            return;
        }
        for (Step step : pipeline.steps()) {
            if (step instanceof Step.KeyBy
                    || step instanceof Step.Disaggregate
                    || step instanceof Step.Concatenate
                    || step instanceof Step.Union
                    || (step instanceof Step.Join join && (join.kind().pairsKeys() || join.kind() == JoinKind.RIGHT))) {
                throw Code.MISPLACED
                        .because("Lateness is judged in the key order of " + source.name() + ", which the "
                                + StepOutline.of(step).name() + " at " + step.at() + " gives up.")
                        .withHelp("Group by time before that step, or read the source without its watermark.")
                        .error();
            }
        }
        requireSourceKeys(part.needs().get(0), source);
    }
}
