package dev.edk.internal.lower;

import dev.edk.diagnostic.Level;
import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.step.SortKey;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.lower.join.JoinSql;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.lower.scalar.LogicSql;
import dev.edk.internal.lower.window.WindowSql;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lowers one step, from its input and for a join its right side, to rows of its output's type. {@code added} reads the other streams of a union. */
record StepSql(Script script, Stage input, Optional<Stage> right, StreamType output, Function<String, Stage> added)
        implements Step.Visitor<Stage> {
    /** The input's rows, ready to lower an expression that may look at other rows. */
    private Rows readyFor(Node expression) {
        return WindowSql.lower(Rows.of(script, input).prepare(expression), expression)
                .layer(expression);
    }

    /** The parts of a conjunction are filters in a row, so that an engine can move each on its own. */
    @Override
    public Stage filter(Step.Filter step) {
        Rows rows = WindowSql.lower(Rows.of(script, input).prepare(step.condition()), step.condition());
        conjuncts(step.condition()).forEach(part -> rows.filter(rows.layer(part).lower(part)));
        return input.over(rows.relation());
    }

    private static Stream<Node> conjuncts(Node condition) {
        if (!(condition instanceof Node.Call call) || call.function() != LogicFunction.AND) {
            return Stream.of(condition);
        }
        // A second part that can fail stays behind the first, which guards it.
        return Nodes.fallible(call.operands().get(1))
                ? Stream.concat(
                        conjuncts(call.operands().get(0)).filter(part -> !Nodes.fallible(part)), Stream.of(condition))
                : call.operands().stream().flatMap(StepSql::conjuncts);
    }

    @Override
    public Stage select(Step.Select step) {
        Rows rows = readyFor(step.value());
        return rows.toStage(rows.spread(step.value()), output);
    }

    @Override
    public Stage aggregate(Step.Aggregate step) {
        Rows groups = new SummarySql(script).summarise(input, step.key(), List.of(step.value()));
        return groups.toStage(groups.spread(step.value()), output);
    }

    @Override
    public Stage crosstab(Step.Crosstab step) {
        return new TotalsSql(script, input, output).crosstab(step);
    }

    @Override
    public Stage rollup(Step.Rollup step) {
        return new TotalsSql(script, input, output).rollup(step);
    }

    @Override
    public Stage fillGaps(Step.FillGaps step) {
        return new GapsSql(script, input, step).lower(output);
    }

    @Override
    public Stage versions(Step.Versions step) {
        return new VersionsSql(script, input, step).lower(output);
    }

    @Override
    public Stage orderBy(Step.OrderBy step) {
        List<Node> terms = SortKey.values(step.order());
        Rows rows = Rows.of(script, input).prepare(terms);
        terms.forEach(term -> WindowSql.lower(rows, term));
        List<Term> order = rows.lowerToColumns(terms);
        return input.over(rows.relation()).orderedBy(order);
    }

    @Override
    public Stage join(Step.Join step) {
        return new JoinSql(script, input, right.orElseThrow(), step).lower(output);
    }

    @Override
    public Stage concatenate(Step.Concatenate step) {
        Map<String, Stage> parts = new LinkedHashMap<>(Map.of(step.label(), input));
        step.streams().forEach((label, stream) -> parts.put(label, added.apply(stream)));
        return stacked(parts, (label, index) -> new Term(script.sql().text(label), Type.STRING));
    }

    @Override
    public Stage union(Step.Union step) {
        Map<String, Stage> parts = new LinkedHashMap<>(Map.of("part0", input));
        step.streams().forEach(stream -> parts.put("part" + parts.size(), added.apply(stream)));
        return stacked(parts, (label, index) -> new Term(script.sql().integer(index), Type.INTEGER));
    }

    /** Each part's mark leads its rows' keys, and fills any column that the output adds. */
    private Stage stacked(Map<String, Stage> parts, BiFunction<String, Integer, Term> marks) {
        Sql sql = script.sql();
        Type keyType = output.key().orElseThrow();
        Type inner = keyType.field("key");
        List<Stage> marked = new ArrayList<>();
        parts.forEach((label, part) -> {
            Term mark = marks.apply(label, marked.size());
            Term key = part.key().orElseThrow();
            String converted = key.type().tryUnion(inner).isPresent()
                    ? sql.widen(key, inner).sql()
                    : LogicSql.variant(sql, inner, label, key);
            Rows rows = Rows.of(script, part);
            rows.keyBy(new Term(sql.struct(keyType, List.of(mark, converted)), keyType));
            List<String> own = part.type().value().names();
            marked.add(rows.toStage(
                            output.columns().stream()
                                    .map(column -> own.contains(column.name())
                                            ? sql.widen(part.columns().get(own.indexOf(column.name())), column.type())
                                            : mark)
                                    .toList(),
                            output)
                    .in(part.batched()));
        });
        return Stage.union(script, marked);
    }

    @Override
    public Stage disaggregate(Step.Disaggregate step) {
        Sql sql = script.sql();
        Rows rows = Rows.of(script, input).prepare(step.items(), step.value());
        Term items = rows.lower(step.items());
        List<Term> unnested = rows.unnest(items);
        Term element = unnested.get(0);
        Term itemKey = items.is(Kind.DICT) ? sql.field(element, "key") : items.is(Kind.SET) ? element : unnested.get(1);
        rows.bind(Scope.ITEM, (items.is(Kind.DICT) ? sql.field(element, "value") : element).sql());
        rows.bind(Scope.ITEM_KEY, itemKey.sql());
        Type keyType = output.key().orElseThrow();
        rows.keyBy(new Term(
                input.key()
                        .map(parent -> sql.struct(keyType, List.of(parent, itemKey)))
                        .orElse(itemKey.sql()),
                keyType));
        return rows.toStage(rows.spread(step.value()), output);
    }

    @Override
    public Stage topBy(Step.TopBy step) {
        return new PickingSql(script, input).topBy(step);
    }

    @Override
    public Stage latestBy(Step.LatestBy step) {
        return new PickingSql(script, input).latestBy(step);
    }

    @Override
    public Stage keyBy(Step.KeyBy step) {
        return new PickingSql(script, input).keyBy(step, output);
    }

    @Override
    public Stage lateness(Step.Lateness step) {
        return new LatenessSql(script, input, step).lower();
    }

    @Override
    public Stage check(Step.Check step) {
        List<Node> expressions = List.of(step.condition(), step.message());
        Rows rows = step.summary()
                ? new SummarySql(script).summarise(input, Optional.empty(), expressions)
                : Rows.of(script, input).prepare(expressions);
        if (!step.summary()) {
            expressions.forEach(expression -> WindowSql.lower(rows, expression));
        }
        Term fires = rows.lower(step.condition());
        Rows offenders = rows.fork().filter(fires);
        step.reference()
                .ifPresent(other ->
                        JoinSql.keepUnmatched(offenders, input.visible().stage(), other));
        if (step.level() != Level.ERROR) {
            script.remembered(offenders);
        }
        script.figure("", "fired", offenders.count());
        int check = script.check(
                step.level(),
                step.level().code().because("The check fired on $0."),
                offenders,
                rows.lower(step.message()).sql(),
                rows.key().stream().toList(),
                Optional.empty());
        return step.level() == Level.ERROR
                        && !step.summary()
                        && step.reference().isEmpty()
                ? input.over(
                        rows.then(script.guard(check, fires, Optional.empty())).relation())
                : input;
    }
}
