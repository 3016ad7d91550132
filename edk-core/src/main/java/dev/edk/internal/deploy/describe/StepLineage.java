package dev.edk.internal.deploy.describe;

import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.JoinKind;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepOutline;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** Follows lineage through one step. Each map is by the names of variables in a {@link Scope}. */
final class StepLineage {
    /** How the steps of one pipeline read other streams: their variables and their whole values. {@code inWords} rewords made-up names, and {@code start} gives the named stream at which steps without a name start. */
    record Inputs(
            Function<String, Map<String, ValueLineage>> variables,
            Function<String, ValueLineage> values,
            UnaryOperator<String> inWords,
            UnaryOperator<String> start) {}

    private final Step step;
    private final VisibleRows input;
    private final StreamType output;
    private final Inputs inputs;
    private final Map<String, ValueLineage> scope;
    private final Map<String, ValueLineage> next;

    StepLineage(Step step, VisibleRows input, StreamType output, Map<String, ValueLineage> before, Inputs inputs) {
        this.step = step;
        this.input = input;
        this.output = output;
        this.inputs = inputs;
        Map<String, ValueLineage> right =
                step instanceof Step.Join join ? inputs.variables().apply(join.stream()) : Map.of();
        scope = new HashMap<>(before);
        right.forEach((name, value) -> scope.put(EarlierRows.withinJoin(input.stage(), name), value));
        next = new HashMap<>(before);
        next.keySet().removeIf(EarlierRows::isEarlier);
        next.putAll(EarlierRows.after(step, input.stage(), before, right));
    }

    /** {@code from} is what the first step of its chain reads. */
    Map<String, ValueLineage> after(String from) {
        if (step instanceof Step.Union || step instanceof Step.Concatenate) {
            UnaryOperator<String> side =
                    stream -> "for the rows from " + inputs.start().apply(stream);
            next.replaceAll((name, value) -> value.within(side.apply(from)));
            StepOutline.of(step)
                    .named()
                    .forEach(other -> inputs.variables()
                            .apply(other)
                            .forEach((name, value) -> next.computeIfPresent(
                                    name, (same, first) -> first.and(value.within(side.apply(other))))));
        }
        if (step instanceof Step.Disaggregate spread) {
            scope.put(Scope.ITEM, named(Scope.ITEM, spread.items(), "for each element"));
            scope.put(
                    Scope.ITEM_KEY,
                    ValueLineage.of(named(Scope.ITEM_KEY, spread.items(), "for each index or key")
                            .whole()));
        }
        key().ifPresent(key -> {
            next.put(Scope.KEY, key);
            scope.put(Scope.GROUP, key);
        });
        if (step instanceof Step.Versions) {
            ValueLineage time = variable(Scope.GROUP).field(Step.Versions.FROM);
            next.put(Scope.ROW + Step.Versions.FROM, time);
            Derivation.Computation end = new Derivation.Computation(
                    Step.Versions.TO,
                    "the next version's " + Step.Versions.FROM,
                    "or null for the current one",
                    step.at());
            next.put(
                    Scope.ROW + Step.Versions.TO,
                    ValueLineage.of(new Derivation(List.of(end), time.whole().inputs())));
        }
        StepOutline.value(step).ifPresent(value -> {
            next.keySet().removeIf(name -> name.startsWith(Scope.ROW));
            List<Field> columns = StreamType.single(value.type()).columns();
            List<Node> nodes = Nodes.spread(Nodes.substitute(value, PipelineDescriptions.groupParts(step)));
            for (int i = 0; i < nodes.size(); i++) {
                String name = columns.get(i).name();
                next.put(Scope.ROW + name, named(name, nodes.get(i), context(nodes.get(i))));
            }
        });
        return next;
    }

    private ValueLineage variable(String name) {
        return scope.getOrDefault(name, ValueLineage.NONE);
    }

    /** Empty where the rows keep their key. */
    private Optional<ValueLineage> key() {
        if (step instanceof Step.Crosstab table) {
            return Optional.of(ValueLineage.pair(
                    "row", named("row", table.row(), ""), "column", named("column", table.column(), "")));
        }
        if (step instanceof Step.Join join
                && join.value().isPresent()
                && join.kind().pairsKeys()) {
            return Optional.of(ValueLineage.pair("left", variable(Scope.KEY), "right", variable(Scope.RIGHT_KEY)));
        }
        if (step instanceof Step.Join join && join.kind() == JoinKind.RIGHT) {
            return Optional.of(variable(Scope.RIGHT_KEY));
        }
        if (step instanceof Step.Disaggregate) {
            return Optional.of(
                    input.type().keyed()
                            ? ValueLineage.pair("parent", variable(Scope.KEY), "item", variable(Scope.ITEM_KEY))
                            : variable(Scope.ITEM_KEY));
        }
        if (step instanceof Step.Union || step instanceof Step.Concatenate) {
            return Optional.of(ValueLineage.struct(Map.of("key", next.getOrDefault(Scope.KEY, ValueLineage.NONE))));
        }
        return StepOutline.key(step).map(key -> {
            if (!output.keySpreads() || key instanceof Node.Struct) {
                return named(output.keyName().orElse(Scope.KEY), key, "");
            }
            Map<String, ValueLineage> parts = new LinkedHashMap<>();
            key.type().names().forEach(part -> parts.put(part, named(part, Nodes.get(key, part), "")));
            return ValueLineage.struct(parts);
        });
    }

    /** A value that is passed on under its own name needs no formula. */
    private ValueLineage named(String name, Node value, String context) {
        if (value instanceof Node.Struct struct) {
            Map<String, ValueLineage> fields = new LinkedHashMap<>();
            for (int i = 0; i < struct.names().size(); i++) {
                fields.put(
                        struct.names().get(i),
                        named(struct.names().get(i), struct.values().get(i), context));
            }
            return ValueLineage.struct(fields);
        }
        ValueLineage read = new ExpressionLineage(scope, inputs.values()).of(value);
        Node bare = ValueDescriptions.withoutRetyping(value);
        String formula = inputs.inWords().apply(Formula.of(bare));
        boolean passed = (bare instanceof Node.Variable || bare instanceof Node.Get)
                && !(step instanceof Step.Disaggregate spread && value.equals(spread.items()))
                && List.of(name, Scope.RIGHT + name, Scope.KEY, Scope.KEY + "." + name)
                        .contains(formula);
        return passed
                ? read
                : read.and(ValueLineage.of(new Derivation(
                        List.of(new Derivation.Computation(name, formula, context, step.at())), List.of())));
    }

    private String context(Node value) {
        if (step instanceof Step.Join join) {
            return Nodes.all(value)
                            .anyMatch(node -> node instanceof Node.Variable variable
                                    && variable.name().startsWith(Scope.RIGHT))
                    ? "where right is " + inputs.inWords().apply(join.stream())
                    : "";
        }
        if (Nodes.all(value).noneMatch(Node.Aggregate.class::isInstance)
                || step instanceof Step.Select
                || step instanceof Step.Disaggregate) {
            return "";
        }
        if (step instanceof Step.Crosstab table) {
            return "for each cell and margin of " + Formula.of(table.row()) + " by " + Formula.of(table.column());
        }
        return StepOutline.key(step)
                        .map(key -> "for each "
                                + (key instanceof Node.Struct parts
                                        ? String.join(", ", parts.names())
                                        : inputs.inWords().apply(Formula.of(key))))
                        .orElse("over all rows")
                + (step instanceof Step.Rollup ? " and each subtotal" : "");
    }
}
