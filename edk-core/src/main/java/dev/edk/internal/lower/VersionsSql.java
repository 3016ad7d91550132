package dev.edk.internal.lower;

import dev.edk.diagnostic.Code;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.tree.Operation;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Lowers the keeping of versions: the input's rows, those of earlier deploys that it has no longer, and when each was replaced. */
record VersionsSql(Script script, Stage input, Step.Versions step) {
    Stage lower(StreamType output) {
        Sql sql = script.sql();
        Type keyType = output.key().orElseThrow();
        Rows current = Rows.of(script, input).prepare(step.key());
        List<Term> parts = current.lowerToColumns(Nodes.spread(step.key()));
        List<String> missing = parts.stream()
                .filter(part -> part.type().nullable())
                .map(part -> part + " IS NULL")
                .toList();
        if (!missing.isEmpty()) {
            script.refuse(
                    Code.MISSING_VALUE
                            .because("`versions` met $0 with a null key or time.")
                            .withHelp("Correct those rows, or filter them out first."),
                    current.fork().filter(Sql.chain("OR", missing)),
                    "concat('it has ', " + script.text().object(keyType.names(), parts) + ")",
                    input.key().stream().toList());
        }
        PickingSql.refuseDuplicates(current, parts, sql.struct(keyType, parts), keyType);
        current.keyBy(new Term(sql.struct(keyType, parts), keyType));
        Term time = parts.get(parts.size() - 1);
        Stage now = current.toStage(
                Stream.concat(input.columns().stream(), Stream.of(time, time.with(sql.literal(time.type(), null))))
                        .toList(),
                output);

        Stage all = script.inputs()
                .history()
                .map(stored -> Stage.union(
                        script,
                        List.of(
                                now,
                                stored.over(Rows.of(script, stored)
                                        .joinAlike(
                                                Operation.JoinType.ANTI,
                                                Rows.of(script, now),
                                                stored.key().stream().toList(),
                                                now.key().stream().toList())
                                        .relation()))))
                .orElse(now);
        Rows rows = Rows.of(script, all);
        List<Term> keys = rows.columns(keyType.names().stream()
                .limit(parts.size() - 1L)
                .map(name -> sql.field(all.key().orElseThrow(), name))
                .toList());
        List<Term> columns = new ArrayList<>(all.columns());
        Term from = columns.get(columns.size() - 2);
        columns.set(
                columns.size() - 1,
                rows.window(
                        Step.Versions.TO,
                        Sql.fill("lead($0) OVER ($1ORDER BY $0)", from, Sql.partition(keys)),
                        from.type().orNull()));
        return rows.toStage(columns, output);
    }
}
