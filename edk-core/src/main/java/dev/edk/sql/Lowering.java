package dev.edk.sql;

import static java.util.Objects.requireNonNull;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Location;
import dev.edk.graph.Node;
import dev.edk.graph.Scope;
import dev.edk.graph.SortKey;
import dev.edk.graph.Step;
import dev.edk.graph.StepOutline;
import dev.edk.graph.StepTypes;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Lowers a pipeline's steps to a {@link Program}. */
public final class Lowering implements Step.Visitor<Relation> {
    private final Script script;
    private final Sql sql;
    private final Relation input;
    private final StreamType output;

    private Lowering(Script script, Relation input, StreamType output) {
        this.script = script;
        this.sql = script.sql();
        this.input = input;
        this.output = output;
    }

    /** {@code layouts} gives the stored form of each stream that the steps read. */
    public static Program lower(
            String input, List<Step> steps, Function<String, Layout> layouts, Dialect dialect, Care care) {
        Script script = new Script(dialect, care, layouts);
        return script.finish(apply(script, script.scan(input), steps, 0, layouts));
    }

    /** Applies the steps from an index on. */
    static Relation apply(Script script, Relation input, List<Step> steps, int from, Function<String, Layout> layouts) {
        Relation relation = input;
        for (int i = from; i < steps.size(); i++) {
            Step step = steps.get(i);
            StepOutline outline = StepOutline.of(step);
            script.begin(i + 1, outline.name(), step.at());
            script.figure("", "rows_in", relation.rows());
            // An engine may move an expression below a filter or a join, where it fails on rows that it was never meant
            // to see.
            relation = script.careful() && outline.fallible() ? script.store(relation) : script.shallow(relation);
            relation = step.accept(new Lowering(
                    script,
                    relation,
                    StepTypes.output(
                            step, relation.type(), name -> layouts.apply(name).type())));
            script.figure("", "rows_out", relation.rows());
        }
        return relation;
    }

    /** The terms of an ORDER BY over a scan of a stream's files. */
    public static List<String> order(Sql sql, List<SortKey> order, Layout layout) {
        Map<String, String> variables = new HashMap<>();
        layout.key(sql).ifPresent(key -> variables.put(Scope.KEY, key.sql()));
        List<Term> columns = layout.columns(sql);
        IntStream.range(0, columns.size())
                .forEach(i -> variables.put(
                        Scope.ROW + layout.type().columns().get(i).name(),
                        columns.get(i).sql()));
        ExpressionSql expressions = new ExpressionSql(
                new Site(sql, new Failures(sql, Care.FAST), Care.FAST, Location.UNKNOWN, Optional.empty(), task -> {
                    throw Code.MISPLACED
                            .because("An order cannot call a Bucketer.")
                            .withHelp("Make its key a column first.")
                            .error();
                }),
                variables,
                Map.of());
        return order.stream()
                .filter(key -> !(key.value() instanceof Node.Literal))
                .map(key -> key.descending()
                        ? sql.descending(expressions.lower(key.value()))
                        : sql.ascending(expressions.lower(key.value())))
                .toList();
    }

    @Override
    public Relation filter(Step.Filter step) {
        Rows rows = Rows.of(script, script.reusable(input))
                .prepare(step.condition())
                .layer(step.condition());
        if (script.careful() && rows.cost() > 0) {
            rows.store();
        }
        return script.counted(
                script.define("SELECT $0 FROM $1 WHERE $2", input.all(), rows.view(), rows.lower(step.condition())),
                output,
                rows.cost() + 2 * Script.LIGHT);
    }

    @Override
    public Relation select(Step.Select step) {
        Rows rows = Rows.of(script, input).prepare(step.value()).layer(step.value());
        List<Term> values = rows.spread(step.value());
        return rows.toRelation(input.key(), values, output);
    }

    @Override
    public Relation aggregate(Step.Aggregate step) {
        return new SummarySql(script).aggregate(input, step, output);
    }

    @Override
    public Relation crosstab(Step.Crosstab step) {
        return new SummarySql(script).crosstab(input, step, output);
    }

    @Override
    public Relation join(Step.Join step) {
        return new JoinSql(script, input, step).lower(output);
    }

    @Override
    public Relation concatenate(Step.Concatenate step) {
        Map<String, Relation> parts = new LinkedHashMap<>(Map.of(step.label(), script.reusable(input)));
        step.streams().forEach((label, stream) -> parts.put(label, script.scan(stream)));
        Type keyType = output.key().orElseThrow();
        Type inner = keyType.field("key");
        List<String> selects = new ArrayList<>();
        parts.forEach((label, part) -> {
            Term key = part.key().orElseThrow();
            String converted = key.type().tryUnion(inner).isPresent()
                    ? sql.widen(key, inner).sql()
                    : LogicSql.variant(sql, inner, label, key);
            List<Object> values = new ArrayList<>();
            input.type()
                    .columns()
                    .forEach(column -> values.add(sql.widen(
                            part.columns().get(part.type().value().indexOf(column.name())),
                            output.value().field(column.name()))));
            values.add(sql.text(label));
            selects.add("SELECT "
                    + Relation.naming(Optional.of(sql.struct(keyType, List.of(sql.text(label), converted))), values)
                    + " FROM " + part.view());
        });
        return script.counted(
                script.define("$0", String.join(" UNION ALL ", selects)),
                output,
                requireNonNull(parts.get(step.label())).cost() + Script.LIGHT);
    }

    @Override
    public Relation disaggregate(Step.Disaggregate step) {
        Rows rows = Rows.of(script, script.reusable(input)).prepare(step.items(), step.value());
        Term items = rows.lower(step.items());
        List<Term> unnested = rows.unnest(items);
        rows.recount();
        Term element = unnested.get(0);
        Term itemKey = items.is(Kind.DICT) ? sql.field(element, "key") : items.is(Kind.SET) ? element : unnested.get(1);
        rows.bind(Scope.ITEM, (items.is(Kind.DICT) ? sql.field(element, "value") : element).sql());
        rows.bind(Scope.ITEM_KEY, itemKey.sql());
        Type keyType = output.key().orElseThrow();
        rows.keyBy(new Term(
                input.type().keyed() ? sql.struct(keyType, List.of(Relation.KEY, itemKey)) : itemKey.sql(), keyType));
        List<Term> values = rows.spread(step.value());
        return rows.toRelation(rows.key(), values, output);
    }

    @Override
    public Relation topBy(Step.TopBy step) {
        return new PickingSql(script).topBy(input, step);
    }

    @Override
    public Relation latestBy(Step.LatestBy step) {
        return new PickingSql(script).latestBy(input, step);
    }

    @Override
    public Relation keyBy(Step.KeyBy step) {
        return new PickingSql(script).keyBy(input, step, output);
    }

    @Override
    public Relation lateness(Step.Lateness step) {
        return new PickingSql(script).lateness(input, step);
    }

    @Override
    public Relation check(Step.Check step) {
        Relation checked = script.reusable(input);
        List<Node> expressions = List.of(step.condition(), step.message());
        Rows rows = step.summary()
                ? new SummarySql(script).summarise(checked, Optional.empty(), expressions)
                : Rows.of(script, checked).prepare(expressions);
        Term fires = rows.column(rows.lower(step.condition()));
        int count = script.now(rows.view(), List.of("count(" + Sql.when(fires, 1) + ")"))
                .get(0);
        script.figure("", "fired", count);
        script.report(
                step.level(),
                step.level().code().because("The check fired on $0."),
                count,
                rows.key(),
                Sql.when(fires, rows.lower(step.message())),
                rows.view() + " WHERE " + fires,
                rows.key().stream().toList());
        return checked;
    }
}
