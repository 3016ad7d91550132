package dev.edk.internal.step.time;

import dev.edk.diagnostic.Code;
import dev.edk.diagnostic.Diagnostic;
import dev.edk.diagnostic.Level;
import dev.edk.internal.graph.expression.Nodes;
import dev.edk.internal.lower.aggregate.Summary;
import dev.edk.internal.lower.rows.Partitioned;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.step.pick.KeyByStep;
import dev.edk.internal.tree.Operation;
import dev.edk.internal.tree.Over;
import dev.edk.internal.value.Lists;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Lowers the keeping of versions: the input's rows, those of earlier deploys that it has no longer, and when each was replaced. */
record VersionsSql(Script script, Stage input, VersionsStep step) {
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
            Diagnostic problem = Code.MISSING_VALUE
                    .because("`versions` met $0 with a null key or time.")
                    .withHelp("Correct those rows, or filter them out first.");
            script.checks()
                    .refuse(
                            problem,
                            current.fork().filter(Sql.chain("OR", missing)),
                            "concat('it has ', " + script.text().object(keyType.names(), parts) + ")",
                            input.key().stream().toList());
        }
        KeyByStep.refuseDuplicates(current, parts, sql.struct(keyType, parts), keyType);
        current.keyBy(new Term(sql.struct(keyType, parts), keyType));
        Term time = parts.get(parts.size() - 1);
        Stage now = current.toStage(
                Lists.concat(input.columns(), List.of(time, time.with(sql.literal(time.type(), null)))), output);

        Stage history = script.inputs().history(output);
        warnOfReturns(now.renamed(script), history.renamed(script));
        Stage all = Stage.union(script, List.of(now, without(history, now)));
        Rows rows = Rows.of(script, all);
        List<Term> keys = keysWithoutTime(rows);
        List<Term> columns = new ArrayList<>(all.columns());
        Term from = columns.get(columns.size() - 2);
        Term until = new Partitioned(rows, keys)
                .column(VersionsStep.TO, "lead(" + from + ")", from.type().orNull(), Over.ascending(from));
        columns.set(columns.size() - 1, until);
        return rows.toStage(columns, output);
    }

    /** The stored versions that the input no longer has. */
    private Stage without(Stage stored, Stage now) {
        List<Term> storedKey = stored.key().stream().toList();
        List<Term> key = now.key().stream().toList();
        return stored.over(
                Rows.of(script, stored).joinNullSafe(Operation.JoinType.ANTI, Rows.of(script, now), storedKey, key));
    }

    private List<Term> keysWithoutTime(Rows rows) {
        Term key = rows.key().orElseThrow();
        return rows.columns(key.type().names().stream()
                .filter(name -> !name.equals(VersionsStep.FROM))
                .map(name -> script.sql().field(key, name))
                .toList());
    }

    /** Each key, and the time of its newest version. */
    private record Newest(Rows rows, List<Term> keys, Term time) {}

    private Newest newest(Stage versions) {
        Rows rows = Rows.of(script, versions);
        List<Term> keys = keysWithoutTime(rows);
        Term from = versions.columns().get(versions.columns().size() - 2);
        Summary perKey = new Summary(rows, keys);
        Term time = from.with(perKey.extreme("max", from));
        return new Newest(perKey.finish(), keys, time);
    }

    /** Where a source has gone back to an older row, the version that has left it is still the current one. */
    private void warnOfReturns(Stage now, Stage stored) {
        Newest given = newest(now);
        Newest kept = newest(stored);
        Rows returned = given.rows()
                .joinNullSafe(Operation.JoinType.INNER, kept.rows(), given.keys(), kept.keys())
                .filter(given.time() + " < " + kept.time());
        List<Term> parts = Lists.append(given.keys(), given.time());
        Type keyType = now.type().key().orElseThrow();
        returned.keyBy(new Term(script.sql().struct(keyType, parts), keyType));
        script.checks()
                .add(
                        Level.WARNING,
                        Code.CHECK_WARNED.because(
                                "`versions` met $0 older than a version that has left the input, which stays the current one. To go back to older values, give them a new time."),
                        returned,
                        "concat('the current version is from ', "
                                + script.text().plain(kept.time()) + ")",
                        given.keys(),
                        Optional.empty());
    }
}
