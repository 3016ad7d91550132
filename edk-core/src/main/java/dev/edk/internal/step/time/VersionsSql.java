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
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;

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
        Stage history = script.inputs().history(output);
        boolean startsNow = step.timings().contains(VersionsStep.Timing.STARTS);
        if (startsNow) {
            List<Term> keys = parts.subList(0, parts.size() - 1);
            Type subject = Type.struct(keyType.fields().subList(0, keys.size()));
            KeyByStep.refuseDuplicates(current, keys, sql.struct(subject, keys), subject);
            parts = Lists.append(keys, start(current, keys, history.renamed(script)));
        } else {
            KeyByStep.refuseDuplicates(current, parts, sql.struct(keyType, parts), keyType);
        }
        current.keyBy(new Term(sql.struct(keyType, parts), keyType));
        Term time = parts.get(parts.size() - 1);
        Stage now = current.toStage(
                Lists.concat(input.columns(), List.of(time, time.with(sql.literal(time.type(), null)))), output);

        if (!startsNow) {
            warnOfReturns(now.renamed(script), history.renamed(script));
        }
        return withEnds(now, history);
    }

    private static Term from(Stage versions) {
        return versions.columns().get(versions.columns().size() - 2);
    }

    private static Term to(Stage versions) {
        return versions.columns().get(versions.columns().size() - 1);
    }

    /** The command's time, or its date. */
    private String clock(Type type) {
        Instant now = script.inputs().now();
        return script.sql()
                .literal(
                        type,
                        type.kind() == Kind.DATE
                                ? LocalDate.ofInstant(
                                        now, step.zone().map(ZoneId::of).orElse(ZoneOffset.UTC))
                                : now);
    }

    /** The column of the time from which the next version of the same key is valid. */
    private static Term next(Rows rows, List<Term> keys, Term from) {
        return new Partitioned(rows, keys)
                .column("next", "lead(" + from + ")", from.type().orNull(), Over.ascending(from));
    }

    /** For rows without a time: the start of their key's current version if that has the same values, and else the command's time. */
    private Term start(Rows rows, List<Term> keys, Stage stored) {
        Rows newest = Rows.of(script, stored);
        List<Term> storedKeys = keysWithoutTime(newest);
        newest.filter(next(newest, storedKeys, from(stored)) + " IS NULL");
        rows.joinNullSafe(Operation.JoinType.LEFT, newest, keys, storedKeys);
        List<String> alike =
                Lists.zip(input.columns(), stored.columns(), (value, old) -> Sql.same(value, old.orNull()));
        Term same = rows.column(
                "same",
                Sql.chain("AND", Lists.concat(List.of(from(stored) + " IS NOT NULL", to(stored) + " IS NULL"), alike)),
                Type.BOOLEAN);
        Term last = new Term(Sql.coalesce(to(stored), from(stored)), Type.DATE_TIME.orNull());
        refuseEarlier(
                rows.fork().filter("NOT " + same), last, input.key().stream().toList());
        return rows.column(VersionsStep.FROM, Sql.when(same, from(stored), clock(Type.DATE_TIME)), Type.DATE_TIME);
    }

    /** Refuses to change some keys at a time before their last change. */
    private void refuseEarlier(Rows changed, Term last, List<Term> order) {
        script.checks()
                .refuse(
                        Code.BAD_VALUE
                                .because("`versions` met $0 that would change at "
                                        + script.inputs().now() + ", which is before the last change.")
                                .withHelp("Give --now a later time, or correct the machine's clock."),
                        changed.filter(clock(Type.DATE_TIME) + " < " + last),
                        "concat('its last change is from ', " + script.text().plain(last) + ")",
                        order);
    }

    /** All versions, each with its end. A stored end stays, as that of a row that was deleted, unless the next version starts sooner or the key is back without one. */
    private Stage withEnds(Stage now, Stage history) {
        Sql sql = script.sql();
        Stage stored = history.renamed(script);
        Rows given = Rows.of(script, now)
                .joinNullSafe(
                        Operation.JoinType.LEFT,
                        Rows.of(script, stored),
                        now.key().stream().toList(),
                        stored.key().stream().toList());
        Stage left = without(history, now.renamed(script));
        BiFunction<Stage, Term, List<Term>> values = (stage, end) -> Lists.concat(
                stage.key().stream().toList(),
                Lists.append(stage.columns().subList(0, stage.columns().size() - 1), end));
        Term key = script.column("key", now.type().key().orElseThrow());
        List<Term> columns = now.type().columns().stream()
                .map(column -> script.column(column.name(), column.type()))
                .toList();
        Term isGiven = script.column("given", Type.INTEGER);
        Rows rows = Rows.union(
                List.of(given, Rows.of(script, left)),
                List.of(
                        Lists.append(values.apply(now, to(stored)), new Term(sql.integer(1), Type.INTEGER)),
                        Lists.append(values.apply(left, to(left)), new Term(sql.integer(0), Type.INTEGER))),
                Lists.append(Lists.concat(List.of(key), columns), isGiven));
        rows.keyBy(key);
        Term from = columns.get(columns.size() - 2);
        Term ended = columns.get(columns.size() - 1);
        Partitioned versions = new Partitioned(rows, keysWithoutTime(rows));
        Term next = versions.later("lead(" + from + ")", from.type().orNull(), Over.ascending(from));
        // At a key's last version, this has seen them all.
        Term present = versions.later("max(" + isGiven + ")", Type.INTEGER, Over.ascending(from));
        versions.flush();
        if (step.timings().containsAll(List.of(VersionsStep.Timing.values()))) {
            refuseEarlier(
                    rows.fork().filter(Sql.fill("$0 IS NULL AND $1 = 0 AND $2 IS NULL", next, present, ended)),
                    from,
                    List.of(key));
        }
        String deleted = step.timings().contains(VersionsStep.Timing.ENDS)
                ? Sql.coalesce(ended, "greatest(" + from + ", " + clock(from.type()) + ")")
                : ended.sql();
        String end = Sql.fill(
                "CASE WHEN $0 < $1 THEN $0 WHEN $1 IS NOT NULL THEN $1 WHEN $2 = 0 THEN $3 END",
                ended,
                next,
                present,
                deleted);
        return rows.toStage(Lists.append(columns.subList(0, columns.size() - 1), ended.with(end)), now.type());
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
        Term from = from(versions);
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
