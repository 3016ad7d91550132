package dev.edk.internal.deploy.describe;

import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.PipelineTypes;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.step.EarlierRows;
import dev.edk.internal.graph.step.JoinKind;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepOutline;
import dev.edk.internal.graph.step.VisibleRows;
import dev.edk.type.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Follows descriptions through the steps of one pipeline. Each map is by the names of variables in a {@link Scope}. */
final class PipelineDescriptions {
    private final Descriptions streams;
    private final StreamDefinition.Pipeline owner;
    private final UnnamedSteps unnamed;
    private final PipelineTypes types;
    private final Map<String, Map<String, ColumnDescription>> chains = new HashMap<>();

    PipelineDescriptions(Graph graph, Descriptions streams, StreamDefinition.Pipeline owner) {
        this.streams = streams;
        this.owner = owner;
        this.unnamed = new UnnamedSteps(owner);
        this.types = new PipelineTypes(owner, graph::type);
    }

    Map<String, ColumnDescription> result() {
        owner.unnamed().forEach(chain -> chains.put(chain.name(), after(chain)));
        return own(after(owner));
    }

    private static Map<String, ColumnDescription> own(Map<String, ColumnDescription> variables) {
        Map<String, ColumnDescription> own = new HashMap<>(variables);
        own.keySet().removeIf(EarlierRows::isEarlier);
        return own;
    }

    private Map<String, ColumnDescription> read(String stream) {
        return Optional.ofNullable(chains.get(stream)).orElseGet(() -> streams.variables(stream));
    }

    private Map<String, ColumnDescription> after(StreamDefinition.Pipeline chain) {
        Map<String, ColumnDescription> described = read(chain.input());
        List<VisibleRows> stages = types.stages(chain);
        for (int i = 0; i < chain.steps().size(); i++) {
            described = new OneStep(
                            chain.steps().get(i),
                            stages.get(i),
                            described,
                            ", in " + owner.name() + " over " + unnamed.start(chain))
                    .after();
        }
        return described;
    }

    /** The author's expressions for what an aggregate reads from its group's key. */
    static Map<Node, Node> groupParts(Step step) {
        Map<Node, Node> parts = new HashMap<>();
        if (step instanceof Step.Aggregate aggregate) {
            aggregate.key().ifPresent(key -> parts.put(Nodes.variable(Scope.GROUP, key.type()), key));
        } else if (step instanceof Step.Rollup rollup) {
            Node group =
                    Nodes.variable(Scope.GROUP, Step.Rollup.keyType(rollup.key().type(), rollup.cube()));
            rollup.key()
                    .type()
                    .names()
                    .forEach(name -> parts.put(Nodes.get(group, name), Nodes.get(rollup.key(), name)));
        }
        return parts;
    }

    /** One step, and what is said of the variables that it sees. */
    private final class OneStep {
        private final Step step;
        private final VisibleRows input;
        private final String place;
        private final Map<String, ColumnDescription> scope;
        private final Map<String, ColumnDescription> next;

        OneStep(Step step, VisibleRows input, Map<String, ColumnDescription> before, String place) {
            this.step = step;
            this.input = input;
            this.place = place;
            Map<String, ColumnDescription> right = step instanceof Step.Join join ? read(join.stream()) : Map.of();
            scope = new HashMap<>(before);
            right.forEach((name, description) -> scope.put(EarlierRows.withinJoin(input.stage(), name), description));
            next = own(before);
            next.putAll(EarlierRows.after(step, input.stage(), before, right));
        }

        Map<String, ColumnDescription> after() {
            if (step instanceof Step.Union || step instanceof Step.Concatenate) {
                unite();
            }
            if (step instanceof Step.Concatenate stacked) {
                next.put(Scope.ROW + stacked.column(), said("The label of the input that the row came from"));
            }
            if (step instanceof Step.Disaggregate spread) {
                scope.put(Scope.ITEM, values("").computed("Each element of ", spread.items()));
                scope.put(
                        Scope.ITEM_KEY,
                        values("")
                                .computed(
                                        spread.items().type().kind() == Kind.ARRAY
                                                ? "The index, from 0, in "
                                                : "Each key of ",
                                        spread.items()));
            }
            if (step instanceof Step.Versions) {
                next.put(Scope.ROW + Step.Versions.FROM, said("When this version became valid"));
                next.put(
                        Scope.ROW + Step.Versions.TO,
                        said("When the next version replaced this one, or null if none has"));
            }
            key().ifPresent(key -> {
                next.put(Scope.KEY, key);
                scope.put(Scope.GROUP, key);
            });
            StepOutline.value(step).ifPresent(value -> {
                next.keySet().removeIf(name -> name.startsWith(Scope.ROW));
                values(context()).row(value).forEach((name, column) -> next.put(Scope.ROW + name, column));
            });
            return next;
        }

        private ValueDescriptions values(String context) {
            return new ValueDescriptions(
                    streams, scope, new GeneratedText(context + place, unnamed::inWords), step.at(), groupParts(step));
        }

        private ColumnDescription said(String text) {
            return ColumnDescription.generated(GeneratedText.limited(unnamed.inWords(text + place)), step.at());
        }

        private String context() {
            if (step instanceof Step.Crosstab table) {
                return " for each cell and margin of " + Formula.java(table.row()) + " by "
                        + Formula.java(table.column());
            }
            if (step instanceof Step.Aggregate || step instanceof Step.Rollup) {
                return StepOutline.key(step)
                                .map(key -> " for each group of " + Formula.java(key))
                                .orElse(" over all rows")
                        + (step instanceof Step.Rollup ? " and each subtotal" : "");
            }
            return step instanceof Step.Join join ? " with right from " + join.stream() : "";
        }

        /** Empty where the rows keep their key. */
        private Optional<ColumnDescription> key() {
            Map<String, ColumnDescription> parts = new HashMap<>();
            if (step instanceof Step.Crosstab table) {
                parts.put("row", values("").of(table.row()));
                parts.put("column", values("").of(table.column()));
                parts.put("margin", said("Whether the row is a cell of the cross table, or which total it is"));
            } else if (step instanceof Step.Rollup rollup) {
                parts.putAll(values("").row(rollup.key()));
                parts.put(Step.Rollup.LEVEL, said("How many parts of the key the row totals over"));
                parts.put(Step.Rollup.TOTALLED, said("The parts of the key that the row totals over"));
            } else if (step instanceof Step.Join join
                    && join.value().isPresent()
                    && join.kind().pairsKeys()) {
                parts.put("left", wholeKey(Scope.KEY, "The key of the left row of the join"));
                parts.put("right", wholeKey(Scope.RIGHT_KEY, "The key of the right row of the join"));
            } else if (step instanceof Step.Join join && join.kind() == JoinKind.RIGHT) {
                return Optional.ofNullable(scope.get(Scope.RIGHT_KEY));
            } else if (step instanceof Step.Disaggregate) {
                ColumnDescription item = scope.getOrDefault(Scope.ITEM_KEY, ColumnDescription.NONE);
                if (!input.type().keyed()) {
                    return Optional.of(item);
                }
                parts.put("parent", wholeKey(Scope.KEY, "The key of the row that held the element"));
                parts.put("item", item);
            } else if (step instanceof Step.Union || step instanceof Step.Concatenate) {
                parts.put(step instanceof Step.Union ? "part" : "source", said("The input that the row came from"));
                parts.put(
                        "key",
                        next.getOrDefault(Scope.KEY, ColumnDescription.NONE)
                                        .text()
                                        .isEmpty()
                                ? said("The key of the row in its input")
                                : next.get(Scope.KEY));
            } else {
                return StepOutline.key(step).map(values("")::of);
            }
            return Optional.of(new ColumnDescription(said("The key of the row").text(), false, step.at(), parts));
        }

        private ColumnDescription wholeKey(String variable, String otherwise) {
            return Optional.ofNullable(scope.get(variable)).orElseGet(() -> said(otherwise));
        }

        /** A column keeps what all inputs say of it. Where each computes it in its own way, it lists those ways. */
        private void unite() {
            List<Map<String, ColumnDescription>> others = StepOutline.of(step).named().stream()
                    .map(PipelineDescriptions.this::read)
                    .toList();
            next.replaceAll((name, first) -> {
                List<ColumnDescription> all = new ArrayList<>(List.of(first));
                others.forEach(other -> all.add(other.getOrDefault(name, ColumnDescription.NONE)));
                List<String> texts =
                        all.stream().map(ColumnDescription::text).distinct().toList();
                if (texts.size() == 1) {
                    return first;
                }
                boolean computed = all.stream()
                        .noneMatch(each -> each.written() || each.text().isEmpty());
                return ColumnDescription.generated(
                        computed ? GeneratedText.limited(String.join("; or ", texts)) : "", step.at());
            });
        }
    }
}
