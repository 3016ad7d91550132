package dev.edk.internal.lower;

import dev.edk.internal.function.scalar.LogicFunction;
import dev.edk.internal.graph.expression.Node;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.expression.Scope;
import dev.edk.internal.graph.step.Level;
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
import java.util.stream.Stream;

/** Lowers one step, from its input to rows of its output's type. */
record StepSql(Script script, Stage input, StreamType output) implements Step.Visitor<Stage> {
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
        return new CrosstabSql(script, input, step).lower(output);
    }

    @Override
    public Stage join(Step.Join step) {
        return new JoinSql(script, input, step).lower(output);
    }

    @Override
    public Stage concatenate(Step.Concatenate step) {
        Sql sql = script.sql();
        Map<String, Stage> parts = new LinkedHashMap<>(Map.of(step.label(), input));
        step.streams().forEach((label, stream) -> parts.put(label, script.scan(stream)));
        Type keyType = output.key().orElseThrow();
        Type inner = keyType.field("key");
        List<Stage> labelled = new ArrayList<>();
        parts.forEach((label, part) -> {
            Term key = part.key().orElseThrow();
            String converted = key.type().tryUnion(inner).isPresent()
                    ? sql.widen(key, inner).sql()
                    : LogicSql.variant(sql, inner, label, key);
            List<Term> values = new ArrayList<>();
            input.type()
                    .columns()
                    .forEach(column -> values.add(sql.widen(
                            part.columns().get(part.type().value().indexOf(column.name())),
                            output.value().field(column.name()))));
            values.add(new Term(sql.text(label), Type.STRING));
            Rows rows = Rows.of(script, part);
            rows.keyBy(new Term(sql.struct(keyType, List.of(sql.text(label), converted)), keyType));
            labelled.add(rows.toStage(values, output));
        });
        return Stage.union(script, labelled);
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
        Term fires = rows.lower(step.condition());
        Rows offenders = rows.fork().filter(fires);
        script.figure("", "fired", offenders.count());
        int check = script.check(
                step.level(),
                step.level().code().because("The check fired on $0."),
                offenders,
                rows.lower(step.message()).sql(),
                rows.key().stream().toList(),
                Optional.empty());
        return step.level() == Level.ERROR && !step.summary()
                ? input.over(
                        rows.then(script.guard(check, fires, Optional.empty())).relation())
                : input;
    }
}
