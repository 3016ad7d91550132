package dev.edk.dsl;

import dev.edk.internal.graph.expression.ImmutableNode;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Scope;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.step.summary.AggregateStep;
import dev.edk.internal.step.summary.CrosstabStep;
import dev.edk.internal.step.summary.RollupStep;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;

/** Makes the steps that group rows. */
final class Grouping {
    private Grouping() {}

    static <R extends Row, K extends Expr<?>, O extends Row> CollectionPipeline<O> aggregate(
            CollectionPipeline<R> input, Function<R, K> group, BiFunction<R, K, O> summary) {
        return withGroupingStep(input, (binder, row, output) -> {
            K key = group.apply(row);
            Node keyNode = binder.close(key);
            K groupKey = Calls.like(key, binder.variable(Scope.GROUP, keyNode.type()));
            Node value = output.keepRow(binder, summary.apply(row, groupKey));
            return new AggregateStep(Caller.location(), Optional.of(keyNode), grouped(value, keyNode));
        });
    }

    static <R extends Row, O extends Row> CollectionPipeline<O> crosstab(
            CollectionPipeline<R> input,
            Function<R, ? extends Expr<?>> row,
            Function<R, ? extends Expr<?>> column,
            Function<R, O> summary) {
        return withGroupingStep(input, (binder, fields, output) -> {
            Node rowKey = binder.close(row.apply(fields));
            Node columnKey = binder.close(column.apply(fields));
            return new CrosstabStep(
                    Caller.location(), rowKey, columnKey, output.keepRow(binder, summary.apply(fields)));
        });
    }

    static <R extends Row, O extends Row> CollectionPipeline<O> rollup(
            CollectionPipeline<R> input, Function<R, ? extends Expr<?>> keys, Function<R, O> summary, boolean cube) {
        return withGroupingStep(input, (binder, row, output) -> {
            Expr<?> given = keys.apply(row);
            Node key = Nodes.struct(namedParts(binder, given), describedParts(given));
            Node group = Nodes.variable(Scope.GROUP, RollupStep.keyType(key.type(), cube));
            Map<Node, Node> parts = new HashMap<>();
            key.type().names().forEach(name -> keyParts(Nodes.get(key, name), Nodes.get(group, name), parts));
            // Within an aggregation a part is still each row's own, also in a total over it.
            Node value = Nodes.rewrite(
                    output.keepRow(binder, summary.apply(row)),
                    node -> node instanceof Node.Aggregate ? Optional.of(node) : Optional.ofNullable(parts.get(node)));
            return new RollupStep(Caller.location(), key, value, cube);
        });
    }

    private static <R extends Row, O extends Row> CollectionPipeline<O> withGroupingStep(
            CollectionPipeline<R> input, TriFunction<Binder, R, OutputModel<O>, Step> step) {
        OutputModel<O> output = new OutputModel<>();
        StreamDraft draft = Lateness.onTime(input, binder -> step.apply(binder, input.input(binder), output));
        return new CollectionPipeline<>(draft, output, Optional.empty());
    }

    /** What the author says of the parts of a key. */
    static Map<String, String> describedParts(Expr<?> key) {
        return key.node() instanceof Node.Struct row ? row.descriptions() : Map.of();
    }

    /** The parts of a key by name. One value is its only part. */
    static Map<String, Expr<?>> keyColumns(Expr<?> key) {
        return key instanceof Row row ? row.columns() : Map.of(key.nameOr("key"), key);
    }

    /** The nodes of {@link #keyColumns}. */
    static Map<String, Node> namedParts(Binder binder, Expr<?> key) {
        Map<String, Node> parts = new LinkedHashMap<>();
        keyColumns(key).forEach((name, part) -> parts.put(name, binder.close(part)));
        return parts;
    }

    /** Replaces each expression that is grouped by with a read of the key, and marks each aggregation as having at least one row. */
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
}
