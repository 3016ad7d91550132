package dev.edk.sql;

import dev.edk.diagnostic.Text;
import dev.edk.function.Aggregation;
import dev.edk.function.Grouper;
import dev.edk.graph.Formula;
import dev.edk.graph.Graph;
import dev.edk.graph.Level;
import dev.edk.graph.Node;
import dev.edk.graph.Nodes;
import dev.edk.graph.Step;
import dev.edk.graph.StepOutline;
import dev.edk.graph.StepTypes;
import dev.edk.graph.StreamDefinition;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Lowers a pipeline over a folder in two halves, so that a changed file costs only that file and a merge. The first half gives
 * each file's partial aggregates, and the second merges those and goes on. Both are fast programs only.
 */
public record Merging(StreamDefinition.Pipeline pipeline, Function<String, Layout> layouts, Dialect dialect) {
    /** The names under which the halves scan the files that are new or changed, and all partial aggregates. */
    public static final String CHANGED = "the changed files";

    public static final String PARTIALS = "the partial aggregates";

    /** Why a pipeline cannot be refreshed by merging, if it cannot. */
    public static Optional<String> obstacle(Graph graph, StreamDefinition.Pipeline pipeline) {
        if (!(graph.stream(pipeline.input()) instanceof StreamDefinition.FileSource source
                && source.glob().isPresent()
                && source.key().isEmpty())) {
            return Optional.of("its input is not a `files` source keyed by position");
        }
        List<Step> steps = firstHalf(pipeline);
        if (steps.isEmpty()) {
            return Optional.of("it has no `aggregate` step");
        }
        for (Step step : steps) {
            StepOutline outline = StepOutline.of(step);
            boolean alone = step instanceof Step.Filter
                    || step instanceof Step.Select
                    || step instanceof Step.Disaggregate
                    || step instanceof Step.Aggregate
                    || (step instanceof Step.Check check && check.level() == Level.ERROR && !check.summary());
            if (!alone) {
                return Optional.of("the " + outline.name() + " at " + step.at()
                        + " comes before its aggregate, and counts or compares the rows of all files");
            }
            Optional<Node> across = outline.expressions().stream()
                    .flatMap(Nodes::all)
                    .filter(Merging::needsAllFiles)
                    .findFirst();
            if (across.isPresent()) {
                return Optional.of(Text.shorten(Formula.of(across.get()), 80) + " at " + step.at() + " does not merge");
            }
        }
        return Optional.empty();
    }

    private static boolean needsAllFiles(Node node) {
        if (node instanceof Node.Aggregate aggregate) {
            return aggregate.function() == Aggregation.CUSTOM
                    ? !Nodes.operands(aggregate.operands()).code(1).merges()
                    : aggregate.function().merge() != Aggregation.Merge.MERGES;
        }
        return node instanceof Node.Over
                || (node instanceof Node.Call call
                        && call.function() instanceof Grouper grouper
                        && grouper.reach() == Grouper.Reach.ALL_ROWS);
    }

    /** The steps up to and including the first aggregate. */
    public static List<Step> firstHalf(StreamDefinition.Pipeline pipeline) {
        return pipeline.steps()
                .subList(
                        0,
                        IntStream.range(0, pipeline.steps().size())
                                        .filter(i -> pipeline.steps().get(i) instanceof Step.Aggregate)
                                        .findFirst()
                                        .orElse(-1)
                                + 1);
    }

    private Script script() {
        return new Script(dialect, Care.FAST, name -> layouts.apply(name.equals(CHANGED) ? pipeline.input() : name));
    }

    private int split() {
        return firstHalf(pipeline).size() - 1;
    }

    private Step.Aggregate aggregate() {
        return (Step.Aggregate) pipeline.steps().get(split());
    }

    /** Its result has the file, the key's parts and each measure. */
    public Program partials() {
        Script script = script();
        Relation input =
                Lowering.apply(script, script.scan(CHANGED), pipeline.steps().subList(0, split()), 0, layouts);
        script.begin(split() + 1, "aggregate", aggregate().at());
        script.figure("", "rows_in", input.rows());
        SummarySql.Prepared prepared = new SummarySql(script)
                .prepare(
                        input,
                        aggregate().key(),
                        SummarySql.aggregates(List.of(aggregate().value())));
        Term rowKey = input.key().orElseThrow();
        Term origin = rowKey;
        while (!origin.type().equals(StreamDefinition.FILE_AND_ROW)) {
            origin = script.sql().field(origin, "parent");
        }
        List<Term> columns =
                new ArrayList<>(prepared.rows().copies(List.of(script.sql().field(origin, "file"))));
        columns.addAll(prepared.keys());
        Summary summary = new Summary(prepared.rows(), columns);
        Halves measures = new Halves(summary, columns, false);
        prepared.operands().forEach((node, operands) -> {
            Site site = script.site(node.at(), Optional.empty());
            if (node.function() == Aggregation.CUSTOM) {
                columns.add(new Term(new CustomSql(site, node).state(summary, operands.get(0), rowKey), Type.STRING));
            } else {
                new AggregateSql(site, measures, Optional.empty()).lower(node, operands);
            }
        });
        Rows groups = summary.finish();
        return script.finish(
                groups.view(),
                groups.count(),
                IntStream.range(0, columns.size())
                        .mapToObj(i -> new Field(column(i), columns.get(i).type()))
                        .toList(),
                columns);
    }

    private static String column(int index) {
        return index == 0 ? Layout.FILE : "p" + index;
    }

    public Program merge() {
        Script script = script();
        Step.Aggregate step = aggregate();
        script.begin(split() + 1, "aggregate", step.at());
        int stored = script.slot();
        Rows rows = new Rows(script, script.files(PARTIALS, stored), Optional.empty(), stored, 0);
        List<Term> columns = new ArrayList<>(List.of(new Term(Layout.FILE, Type.STRING)));
        step.key()
                .map(GroupingSql::leaves)
                .orElse(List.of())
                .forEach(leaf -> columns.add(new Term(column(columns.size()), leaf.type())));
        Summary summary = new Summary(rows, columns.subList(1, columns.size()));
        Halves measures = new Halves(summary, columns, true);
        Rows groups = new SummarySql(script)
                .groups(
                        summary,
                        summary.keys(),
                        step.key(),
                        List.of(step.value()),
                        (node, site) -> node.function() == Aggregation.CUSTOM
                                ? new CustomSql(site, node).merged(summary, measures.next(Type.STRING), columns.get(0))
                                : new AggregateSql(site, measures, Optional.empty())
                                        .lower(
                                                node,
                                                AggregateSql.values(node).stream()
                                                        .map(operand -> new Term(
                                                                "unread",
                                                                node.function() == Aggregation.NULL_COUNT
                                                                        ? Type.BOOLEAN
                                                                        : operand.type()))
                                                        .toList()));
        StreamType type = layouts.apply(pipeline.input()).type();
        for (Step each : firstHalf(pipeline)) {
            type = StepTypes.output(each, type, name -> layouts.apply(name).type());
        }
        List<Term> values = groups.spread(step.value());
        Relation merged = groups.toRelation(groups.key(), values, type);
        script.figure("", "rows_out", merged.rows());
        return script.finish(Lowering.apply(script, merged, pipeline.steps(), split() + 1, layouts));
    }

    /** Both halves lower the same aggregations, so they ask for the same measures in the same order: one stores each, and the other merges it. */
    private record Halves(Summary summary, List<Term> columns, boolean merging) implements Measures {
        Term next(Type type) {
            columns.add(new Term(column(columns.size()), type.orNull()));
            return columns.get(columns.size() - 1);
        }

        private Term keep(Term measure) {
            columns.add(measure);
            return measure;
        }

        @Override
        public Sql sql() {
            return summary.sql();
        }

        @Override
        public String count(Term value) {
            return merging
                    ? sql().cast("coalesce(" + summary.of("sum(" + next(Type.INTEGER) + ")") + ", 0)", Type.INTEGER)
                    : keep(new Term(summary.count(value), Type.INTEGER)).sql();
        }

        @Override
        public Total sum(Term value) {
            Total total = summary.sum(
                    merging ? next(Type.decimal(Type.MAX_PRECISION, value.type().scale())) : value);
            if (!merging) {
                keep(total.exact());
            }
            return total;
        }

        @Override
        public String extreme(String function, Term value) {
            return merging
                    ? summary.extreme(function, next(value.type()))
                    : keep(value.with(summary.extreme(function, value))).sql();
        }

        @Override
        public boolean stored() {
            return true;
        }

        @Override
        public String byBand(Term band, Term value, BandText text) {
            return merging
                    ? summary.joined(summary.aside(), next(Type.STRING).sql())
                    : keep(new Term(summary.byBand(band, value, text), Type.STRING.orNull()))
                            .sql();
        }

        @Override
        public String of(String aggregate) {
            throw new IllegalStateException(aggregate + " does not merge");
        }

        @Override
        public String keyAtGreatest(Term key, Term value) {
            return of("FindMaximum");
        }
    }
}
