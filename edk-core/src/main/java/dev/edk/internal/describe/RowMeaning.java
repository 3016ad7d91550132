package dev.edk.internal.describe;

import dev.edk.internal.graph.Graph;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.step.NewKey;
import dev.edk.internal.graph.step.RowMapping;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.source.Source;
import java.util.Optional;
import java.util.function.Function;

/** What one row of a collection stands for. {@code each} follows "One row for each", and {@code keying} is the step that has made the key, if one has. */
public record RowMeaning(String each, Optional<Step> keying) {
    public static RowMeaning of(Graph graph, String stream) {
        return graph.stream(stream) instanceof Pipeline pipeline
                ? after(graph, new UnnamedSteps(pipeline), pipeline)
                : new RowMeaning(((Source) graph.stream(stream)).each(graph.type(stream)), Optional.empty());
    }

    private static RowMeaning after(Graph graph, UnnamedSteps unnamed, Pipeline chain) {
        Function<String, RowMeaning> input = name -> unnamed.find(name)
                .map(steps -> after(graph, unnamed, steps))
                .orElseGet(() ->
                        name.equals(Pipeline.NOTHING) ? new RowMeaning("value", Optional.empty()) : of(graph, name));
        RowMeaning meaning = input.apply(chain.input());
        for (Step step : chain.steps()) {
            RowMapping mapping = step.mapping();
            Optional<Step> keying = mapping.key().equals(NewKey.SAME)
                    ? meaning.keying
                    : mapping.key() instanceof NewKey.Passed
                            ? input.apply(mapping.joined().orElseThrow().stream()).keying
                            : Optional.of(step);
            meaning =
                    new RowMeaning(unnamed.inWords(step.each(meaning.each, other -> input.apply(other).each)), keying);
        }
        return meaning;
    }
}
