package dev.edk.internal.describe;

import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.Pipeline;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.step.check.CheckStep;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A step for people: its {@code number} in its chain from 1, its method, and a sentence. One that {@code choosesRows} can drop, repeat or add some. */
public record StepSummary(int number, String name, String sentence, Location at, boolean choosesRows) {
    /** Steps in a row, and what the first of them reads. Only those without a name of their own have a title. */
    public record Chain(Pipeline definition, String title, String input, List<StepSummary> steps) {}

    /** The steps without a name that a pipeline reads, and last its own. Checks that another step has brought are left out. */
    public static List<Chain> of(Pipeline pipeline) {
        UnnamedSteps unnamed = new UnnamedSteps(pipeline);
        return Stream.concat(
                        pipeline.unnamed().stream().map(chain -> chain(unnamed.inWords(chain.name()), chain, unnamed)),
                        Stream.of(chain("", pipeline, unnamed)))
                .toList();
    }

    private static Chain chain(String title, Pipeline chain, UnnamedSteps unnamed) {
        List<Step> steps = chain.steps();
        return new Chain(
                chain,
                title,
                unnamed.inWords(chain.input()),
                IntStream.range(0, steps.size())
                        .filter(i -> !(steps.get(i) instanceof CheckStep check
                                && check.purpose().equals(Optional.of(""))))
                        .mapToObj(i -> new StepSummary(
                                i + 1,
                                steps.get(i).name(),
                                unnamed.inWords(steps.get(i).sentence()),
                                steps.get(i).at(),
                                steps.get(i).choosesRows()))
                        .toList());
    }
}
