package dev.edk.internal.lower;

import dev.edk.diagnostic.Code;
import dev.edk.internal.graph.step.SortKey;
import dev.edk.internal.graph.step.Step;
import dev.edk.internal.graph.step.StepOutline;
import dev.edk.internal.lower.aggregate.Summary;
import dev.edk.internal.lower.rows.Rows;
import dev.edk.internal.lower.rows.Script;
import dev.edk.internal.lower.rows.Stage;
import dev.edk.internal.lower.scalar.StringSql;
import dev.edk.internal.lower.window.Partitioned;
import dev.edk.internal.program.Retry;
import dev.edk.internal.sql.Idiom;
import dev.edk.internal.sql.Sql;
import dev.edk.internal.sql.Term;
import dev.edk.internal.sql.TextSql;
import dev.edk.internal.tree.Measure;
import dev.edk.internal.tree.Operation.*;
import dev.edk.internal.tree.Scalar;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.List;

/** Lowers the steps that choose among rows by comparing them with others. */
record PickingSql(Script script, Stage input) {
    private static final int FEW = 20;

    Stage topBy(Step.TopBy step) {
        Rows rows = Rows.of(script, input).prepare(StepOutline.of(step).expressions());
        Partitioned groups = Partitioned.of(rows, step.group(), step.order());
        if (groups.keys().isEmpty() && step.count() <= Integer.MAX_VALUE) {
            return input.over(rows.then(new Limit(Scalar.of(groups.totalOrder()), step.count()))
                    .relation());
        }
        if (!groups.keys().isEmpty() && !step.order().isEmpty()) {
            dropHopeless(rows, groups.keys(), step.order().get(0), step.count());
        }
        return input.over(
                first(rows, "row_number()" + groups.over(""), step.count()).relation());
    }

    /** Finding each group's nth value first is cheaper than sorting all rows. */
    private void dropHopeless(Rows rows, List<Term> keys, SortKey order, long count) {
        Sql sql = script.sql();
        if (script.takes(Retry.SPILL)
                || !sql.has(Idiom.NTH_EXTREME)
                || count < 1
                || count > FEW
                || order.value().type().kind().nested()) {
            return;
        }
        Term value = rows.lowerToColumns(List.of(order.value())).get(0);
        Summary groups = new Summary(rows.fork(), keys);
        String bar = groups.of(sql.of(Idiom.NTH_EXTREME, order.descending() ? "max" : "min", value, count));
        rows.attach(groups.finish(), keys)
                .filter(Sql.fill("coalesce($0 $1 $2, $2 IS NULL)", value, order.descending() ? ">=" : "<=", bar));
    }

    private static Rows first(Rows rows, String ranking, long count) {
        return rows.filter(rows.window("place", ranking, Type.INTEGER) + " <= " + count);
    }

    Stage latestBy(Step.LatestBy step) {
        Sql sql = script.sql();
        Rows rows = Rows.of(script, input).prepare(step.key(), step.order());
        List<Term> keys = rows.lowerToColumns(GroupingSql.leaves(step.key())).stream()
                .distinct()
                .toList();
        Term order = rows.lowerToColumns(List.of(step.order())).get(0);
        Term rowKey = input.key().orElseThrow();
        String shown = "concat_ws(', ', "
                + Sql.list(keys.stream().map(script.text()::json).toList()) + ")";
        String blank = Sql.chain(
                "OR",
                keys.stream()
                        .map(key -> key.is(Kind.STRING)
                                ? "coalesce(" + StringSql.trimStart(sql, key) + ", '') = ''"
                                : key + " IS NULL")
                        .toList());
        script.refuse(
                Code.NO_LATEST.because("latestBy met $0 with a null or blank key."),
                rows.fork().filter(blank),
                "concat('its key for latestBy is ', " + shown + ")",
                List.of(rowKey));

        first(rows, "rank() OVER (" + Sql.partition(keys) + "ORDER BY " + sql.descending(order) + ")", 1);
        Summary tied = new Summary(rows.fork(), keys);
        String row = sql.struct(input.type().value(), input.columns());
        String differ = Sql.fill(
                "$0 > 1 AND $1 <> $2",
                tied.of(Measure.count("*")),
                tied.of("min(" + row + ")"),
                tied.of("max(" + row + ")"));
        Term at = order.with(tied.of("min(" + order + ")"));
        Term least = rowKey.with(tied.extreme("min", rowKey));
        Rows ties = tied.finish().filter(differ);
        ties.keyBy(least);
        script.refuse(
                Code.NO_LATEST.because(
                        "latestBy cannot choose: for $0, another row differs but has the same key and order."),
                ties,
                Sql.fill("concat($0, ' is tied at ', $1)", shown, script.text().json(at)),
                List.of(least));
        return input.over(first(rows, "row_number()" + new Partitioned(rows, keys, List.of()).over(""), 1)
                .relation());
    }

    Stage keyBy(Step.KeyBy step, StreamType output) {
        Rows rows = Rows.of(script, input).prepare(step.key());
        Term key = rows.lowerToColumns(List.of(step.key())).get(0);
        refuseDuplicates(rows, List.of(key), key.sql(), key.type());
        rows.keyBy(key);
        return rows.toStage(input.columns(), output);
    }

    /** Refuses rows that would share a new key, which is made of some columns. */
    static void refuseDuplicates(Rows rows, List<Term> parts, String newKey, Type keyType) {
        if (rows.relation().isUniqueBy(Script.names(parts))) {
            return;
        }
        Script script = rows.script();
        Term key = new Term(newKey, keyType);
        Term old = rows.key().orElseThrow();
        Summary perKey = new Summary(rows.fork(), parts);
        String copies = perKey.of(Measure.count("*"));
        Term first = old.with(perKey.extreme("min", old));
        Term last = old.with(perKey.extreme("max", old));
        Rows twins = perKey.finish().filter(copies + " > 1");
        twins.keyBy(first);
        TextSql text = script.text();
        script.refuse(
                Code.DUPLICATE_KEY.because("The new key of $0 belongs to another row too."),
                twins,
                Sql.fill(
                        "concat('the key ', $0, ' occurs ', $1, ' times, last in row ', $2)",
                        text.json(key),
                        script.sql().cast(copies, Type.STRING),
                        text.json(last)),
                parts);
    }
}
