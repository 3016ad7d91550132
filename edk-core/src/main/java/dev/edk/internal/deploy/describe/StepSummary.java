package dev.edk.internal.deploy.describe;

import dev.edk.diagnostic.Location;
import dev.edk.internal.graph.StreamDefinition;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepOutline;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/** A step in one line, as in "filter" and "amount > 0". One that {@code choosesRows} can drop, repeat or add some. */
public record StepSummary(String name, String detail, Location at, boolean choosesRows) {
    /** Steps in a row, and what the first of them reads. Only those without a name of their own have a title. */
    public record Chain(String title, String input, List<StepSummary> steps) {}

    /** The steps without a name that a pipeline reads, and last its own. The formulas of its final columns are left to {@link Lineage}. */
    public static List<Chain> of(StreamDefinition.Pipeline pipeline) {
        UnnamedSteps unnamed = new UnnamedSteps(pipeline);
        List<Chain> chains = new ArrayList<>();
        pipeline.unnamed().forEach(chain -> chains.add(chain(unnamed.inWords(chain.name()), chain, -1, unnamed)));
        int last = IntStream.range(0, pipeline.steps().size())
                .filter(i -> StepOutline.value(pipeline.steps().get(i)).isPresent())
                .max()
                .orElse(-1);
        chains.add(chain("", pipeline, last, unnamed));
        return chains;
    }

    /** The message is left out: it shows with its values when the check fires. */
    private static String condition(Step.Check check) {
        return "where " + Formula.of(check.condition())
                + check.reference()
                        .map(other -> " and no row of " + other.stream() + " matches "
                                + Formula.of(other.on().stream()
                                        .map(Step.Match::left)
                                        .toList()))
                        .orElse("");
    }

    private static boolean choosesRows(Step step) {
        return step instanceof Step.Filter
                || step instanceof Step.Join
                || step instanceof Step.TopBy
                || step instanceof Step.LatestBy
                || step instanceof Step.Lateness
                || step instanceof Step.FillGaps;
    }

    private static Chain chain(String title, StreamDefinition.Pipeline chain, int last, UnnamedSteps unnamed) {
        List<StepSummary> steps = new ArrayList<>();
        for (Step step : chain.steps()) {
            StepOutline outline = StepOutline.of(step);
            String detail = step instanceof Step.Check check
                    ? condition(check)
                    : outline.detail().get();
            if (steps.size() == last) {
                String columns = Formula.of(StepOutline.value(step).orElseThrow());
                detail = detail.substring(0, detail.length() - columns.length()).replaceFirst("( into |, )$", "");
            }
            steps.add(new StepSummary(outline.name(), unnamed.inWords(detail), step.at(), choosesRows(step)));
        }
        return new Chain(title, unnamed.inWords(chain.input()), steps);
    }
}
