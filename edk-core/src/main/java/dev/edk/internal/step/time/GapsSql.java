package dev.edk.internal.step.time;

import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.lower.aggregate.Summary;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.lower.scalar.TimeSql;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.step.pick.KeyByStep;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.value.Lists;
import dev.edk.type.Field;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.stream.Stream;

/** Lowers the filling of gaps: the rows as they are, and one for each period of a group's calendar that has none. */
record GapsSql(Script script, Stage input, FillGapsStep step) {
    Stage lower(StreamType output) {
        Sql sql = script.sql();
        Type keyType = output.key().orElseThrow();
        Rows present = Rows.of(script, input).prepare(step.key());
        List<Term> parts = present.lowerToColumns(Nodes.spread(step.key()));
        KeyByStep.refuseDuplicates(present, parts, sql.struct(keyType, parts), keyType);
        List<Term> group = parts.subList(0, parts.size() - 1);
        Term date = parts.get(group.size());

        Summary groups = new Summary(present.fork(), group);
        List<Term> own = Stream.of("min", "max")
                .map(end -> new Term(groups.extreme(end, date), Type.DATE.orNull()))
                .toList();
        Rows missing = groups.finish().prepare(step.bounds());
        List<Term> bounds = step.bounds().isEmpty() ? own : missing.lowerToColumns(step.bounds());
        Term day = missing.unnest(new Term(
                        TimeSql.datesBetween(sql, bounds.get(0), bounds.get(1), step.period()), Type.array(Type.DATE)))
                .element();
        BiFunction<Rows, Term, List<Term>> period = (rows, within) -> Lists.append(
                group, rows.column("period", TimeSql.periodNumber(sql, within, step.period()), Type.INTEGER));
        Rows taken = present.fork();
        missing.joinNullSafe(Operation.JoinType.ANTI, taken, period.apply(missing, day), period.apply(taken, date));
        script.figures().add("", "added", missing.count());

        List<Term> added = Lists.append(group, day);
        missing.keyBy(new Term(sql.struct(keyType, added), keyType));
        present.keyBy(new Term(sql.struct(keyType, parts), keyType));
        Function<Field, Term> filler =
                column -> Optional.ofNullable(step.copies().get(column.name()))
                        .map(part -> sql.widen(added.get(keyType.indexOf(part)), column.type()))
                        .orElseGet(() -> new Term(sql.literal(column.type(), null), column.type()));
        List<Term> fillers = output.columns().stream().map(filler).toList();
        return Stage.union(script, List.of(present.toStage(input.columns(), output), missing.toStage(fillers, output)));
    }
}
