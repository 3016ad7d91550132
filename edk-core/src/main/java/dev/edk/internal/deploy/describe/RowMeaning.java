package dev.edk.internal.deploy.describe;

import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.step.JoinKind;
import dev.edk.internal.graph.step.Step;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.Optional;

/** What one row of a collection stands for. {@code each} follows "One row for each", and {@code keying} is the step that has made the key, if one has. */
public record RowMeaning(String each, Optional<Step> keying) {
    public static RowMeaning of(Graph graph, String stream) {
        StreamDefinition definition = graph.stream(stream);
        if (definition instanceof StreamDefinition.Pipeline pipeline) {
            return new Search(graph, new UnnamedSteps(pipeline))
                    .after(pipeline, pipeline.steps().size());
        }
        StreamType type = graph.type(stream);
        return new RowMeaning(
                definition instanceof StreamDefinition.RejectedRows
                        ? "bad row of " + definition.reads().get(0)
                        : type.flatKey().isEmpty() ? "row of " + stream : Phrases.list(type.flatKey()),
                Optional.empty());
    }

    /** Goes back through the steps of one pipeline, to the last that has changed what a row is. */
    private record Search(Graph graph, UnnamedSteps unnamed) {
        private RowMeaning input(String name) {
            return unnamed.find(name)
                    .map(chain -> after(chain, chain.steps().size()))
                    .orElseGet(() -> name.equals(StreamDefinition.Pipeline.NOTHING)
                            ? new RowMeaning("value", Optional.empty())
                            : of(graph, name));
        }

        RowMeaning after(StreamDefinition.Pipeline chain, int steps) {
            if (steps == 0) {
                return input(chain.input());
            }
            Step step = chain.steps().get(steps - 1);
            Optional<String> keyed = keyed(step);
            if (keyed.isPresent()) {
                return new RowMeaning(unnamed.inWords(keyed.get()), Optional.of(step));
            }
            if (step instanceof Step.Join join && join.kind() == JoinKind.RIGHT) {
                return input(join.stream());
            }
            RowMeaning before = after(chain, steps - 1);
            if (step instanceof Step.LatestBy latest) {
                return new RowMeaning(Phrases.key(latest.key()), before.keying());
            }
            if (step instanceof Step.TopBy top
                    && top.count() == 1
                    && !top.group().isEmpty()) {
                return new RowMeaning(Phrases.keys(top.group()), before.keying());
            }
            return combined(step, before.each())
                    .map(each -> new RowMeaning(each, Optional.of(step)))
                    .orElse(before);
        }

        private Optional<String> combined(Step step, String before) {
            if (step instanceof Step.Join join && join.kind().pairsKeys()) {
                return Optional.of(before + ", and each match for it in " + unnamed.inWords(join.stream()));
            }
            if (step instanceof Step.Disaggregate spread) {
                return Optional.of("element of " + Formula.of(spread.items())
                        + (before.equals("value") ? "" : " in each " + before));
            }
            List<String> others = step instanceof Step.Union union
                    ? union.streams()
                    : step instanceof Step.Concatenate stacked
                            ? List.copyOf(stacked.streams().values())
                            : List.of();
            return others.stream()
                    .map(other -> ", and for each " + input(other).each())
                    .reduce(String::concat)
                    .map(before::concat);
        }

        private static Optional<String> keyed(Step step) {
            if (step instanceof Step.Aggregate aggregate) {
                return Optional.of(aggregate.key().map(Phrases::key).orElse("value"));
            }
            if (step instanceof Step.Rollup rollup) {
                return Optional.of(Phrases.key(rollup.key()) + ", and rows of subtotals and of the total");
            }
            if (step instanceof Step.Crosstab table) {
                return Optional.of(Phrases.keys(List.of(table.row(), table.column()))
                        + ", and rows of subtotals and of the total");
            }
            if (step instanceof Step.Versions versions) {
                return Optional.of("version of each " + Phrases.versioned(versions));
            }
            return step instanceof Step.KeyBy keyBy
                    ? Optional.of(Phrases.key(keyBy.key()))
                    : step instanceof Step.FillGaps gaps ? Optional.of(Phrases.key(gaps.key())) : Optional.empty();
        }
    }
}
