package dev.edk.internal.deploy.describe;

import dev.edk.diagnostic.Level;
import dev.edk.internal.graph.expression.Formula;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.step.Step;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What a step does, in a sentence. The formulas of its columns are left to {@link Lineage}. */
final class StepSentence implements Step.Visitor<String> {
    @Override
    public String filter(Step.Filter step) {
        return "Keeps the rows where " + Phrases.condition(step.condition()) + ".";
    }

    @Override
    public String select(Step.Select step) {
        List<Field> columns = StreamType.single(step.value().type()).columns();
        List<Node> values = Nodes.spread(step.value());
        List<String> computed = IntStream.range(0, values.size())
                .filter(i -> !Formula.of(ValueDescriptions.withoutRetyping(values.get(i)))
                        .equals(columns.get(i).name()))
                .mapToObj(i -> columns.get(i).name())
                .toList();
        return computed.isEmpty()
                ? "Keeps the columns "
                        + Phrases.list(columns.stream().map(Field::name).toList()) + "."
                : "Works out " + Phrases.list(computed) + ".";
    }

    @Override
    public String aggregate(Step.Aggregate step) {
        return step.key()
                .map(key -> "Summarises the rows of each " + Phrases.key(key) + ".")
                .orElse("Summarises all rows.");
    }

    @Override
    public String crosstab(Step.Crosstab step) {
        return "Summarises the rows of each " + Phrases.keys(List.of(step.row(), step.column()))
                + ", with totals both ways.";
    }

    @Override
    public String rollup(Step.Rollup step) {
        return "Summarises the rows of each " + Phrases.key(step.key()) + ", with subtotals and a total.";
    }

    @Override
    public String join(Step.Join step) {
        String other = step.stream() + matching(step);
        return switch (step.kind()) {
            case LOOKUP -> "Adds the row of " + other + ". Every row must have one.";
            case INNER -> "Adds the row of " + other + ", and drops the rows that have none.";
            case LEFT -> "Adds the row of " + other + ", if there is one.";
            case RIGHT -> "Takes every row of " + other + ", and drops the rows that match none of them.";
            case OUTER -> "Adds the row of " + other + ", and keeps the rows of either side that have no match.";
            case INNER_MANY -> "Pairs each row with every row of " + other + ".";
            case LEFT_MANY -> "Pairs each row with every row of " + other + ", and keeps the rows that have none.";
            case SEMI -> "Keeps the rows for which there is a row of " + other + ".";
            case ANTI -> "Keeps the rows for which there is no row of " + other + ".";
        };
    }

    private static String matching(Step.Join step) {
        List<String> terms = Stream.of(
                        step.on().stream()
                                .map(match -> Formula.of(match.right()).equals(Scope.RIGHT + Formula.of(match.left()))
                                        ? "has the same " + Formula.of(match.left())
                                        : "has " + Formula.of(match.left()) + " as " + Formula.of(match.right())),
                        step.asOf().stream()
                                .map(match -> "is the latest by " + Formula.of(match.right()) + " up to "
                                        + Formula.of(match.left())))
                .flatMap(each -> each)
                .toList();
        return ((terms.isEmpty() ? "" : " that " + Phrases.list(terms))
                        + step.condition()
                                .map(condition -> " where " + Phrases.condition(condition))
                                .orElse(""))
                .replaceAll("(?<![\\w\"])right\\.", "its ");
    }

    @Override
    public String concatenate(Step.Concatenate step) {
        return "Adds the rows of " + Phrases.list(List.copyOf(step.streams().values())) + ", and says in "
                + step.column() + " where each came from.";
    }

    @Override
    public String union(Step.Union step) {
        return "Adds the rows of " + Phrases.list(step.streams()) + ".";
    }

    @Override
    public String disaggregate(Step.Disaggregate step) {
        return "Makes a row of each element of " + Formula.of(step.items()) + ".";
    }

    @Override
    public String topBy(Step.TopBy step) {
        String rows = step.count() == 1 ? "the first row" : "the first " + step.count() + " rows";
        return "Keeps " + rows + (step.group().isEmpty() ? "" : " of each " + Phrases.keys(step.group()))
                + (step.order().isEmpty() ? "" : " by " + Phrases.order(step.order())) + ".";
    }

    @Override
    public String latestBy(Step.LatestBy step) {
        return "Keeps, for each " + Phrases.key(step.key()) + ", the row with the greatest " + Phrases.key(step.order())
                + ".";
    }

    @Override
    public String keyBy(Step.KeyBy step) {
        return "Tells the rows apart by " + Phrases.key(step.key()) + ", which must be unique.";
    }

    /** The message is left out: it shows with its values when the check fires. */
    @Override
    public String check(Step.Check step) {
        String outcome = step.level() == Level.ERROR
                ? "Fails the deploy"
                : step.level() == Level.WARNING ? "Warns" : "Makes a note";
        return outcome
                + step.purpose()
                        .map(purpose -> " unless " + purpose)
                        .orElseGet(() -> " if " + Phrases.condition(step.condition())
                                + step.reference()
                                        .map(other -> " and no row of " + other.stream() + " matches")
                                        .orElse(""))
                + ".";
    }

    @Override
    public String lateness(Step.Lateness step) {
        return (step.keepsLate() ? "Keeps" : "Drops") + " the rows that came too late for their "
                + Phrases.key(step.key()) + ".";
    }

    @Override
    public String fillGaps(Step.FillGaps step) {
        return "Adds a row for each "
                + step.period().name().toLowerCase(Locale.ROOT).replaceFirst("s$", "") + " that has none.";
    }

    @Override
    public String orderBy(Step.OrderBy step) {
        return "Sorts the rows by " + Phrases.order(step.order()) + ".";
    }

    @Override
    public String versions(Step.Versions step) {
        List<Node> parts = Nodes.spread(step.key());
        return "Keeps every version of each " + Phrases.versioned(step) + ", dated by "
                + Formula.of(parts.get(parts.size() - 1)) + ", even after it has left the input.";
    }
}
