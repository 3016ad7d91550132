package dev.edk.sql;

import dev.edk.diagnostic.Code;
import dev.edk.function.Grouper;
import dev.edk.function.Operands;
import dev.edk.graph.Level;
import dev.edk.graph.Node;
import dev.edk.graph.Nodes;
import dev.edk.graph.SortKey;
import dev.edk.graph.Step;
import dev.edk.graph.StepOutline;
import dev.edk.type.Kind;
import dev.edk.type.StreamType;
import dev.edk.type.Type;
import java.util.List;
import java.util.Optional;

/** Lowers the steps that choose among rows by comparing them with others. */
record PickingSql(Script script) {
    private static final int FEW = 20;

    Relation topBy(Relation given, Step.TopBy step) {
        Relation input = script.reusable(given);
        Rows rows = Rows.of(script, input).prepare(StepOutline.of(step).expressions());
        List<Term> keys = rows.lowerToColumns(step.group());
        if (!keys.isEmpty() && !step.order().isEmpty()) {
            dropHopeless(rows, keys, step.order().get(0), step.count());
        }
        String order = WindowSql.total(rows, WindowSql.order(rows, step.order()));
        String view = keys.isEmpty() && step.count() <= Integer.MAX_VALUE
                ? script.define("SELECT $0 FROM $1 $2 LIMIT $3", input.all(), rows.view(), order, step.count())
                : first(rows, "row_number", WindowSql.partition(keys) + order, step.count(), input.all());
        return script.counted(view, input.type(), Script.HEAVY);
    }

    /** Finding each group's nth value first is cheaper than sorting all rows. */
    private void dropHopeless(Rows rows, List<Term> keys, SortKey order, long count) {
        Sql sql = script.sql();
        if (script.careful()
                || !sql.has(Idiom.NTH_EXTREME)
                || count < 1
                || count > FEW
                || order.value().type().kind().nested()) {
            return;
        }
        Term value = rows.lowerToColumns(List.of(order.value())).get(0);
        rows.reusable();
        Summary groups = new Summary(rows, keys);
        String bar = groups.of(sql.of(Idiom.NTH_EXTREME, order.descending() ? "max" : "min", value, count));
        rows.attach(groups.finish().view(), keys, List.of(bar));
        rows.next(
                0,
                "SELECT * FROM $0 WHERE coalesce($1 $2 $3, $3 IS NULL)",
                value,
                order.descending() ? ">=" : "<=",
                bar);
    }

    private String first(Rows rows, String ranking, String window, long count, String select) {
        return script.define(
                "SELECT $0 FROM (SELECT *, $1() OVER ($2) AS place FROM $3) t WHERE place <= $4",
                select,
                ranking,
                window,
                rows.view(),
                count);
    }

    Relation latestBy(Relation given, Step.LatestBy step) {
        Sql sql = script.sql();
        Relation input = script.reusable(given);
        Rows rows = Rows.of(script, input).prepare(step.key(), step.order());
        List<Term> keys = rows.lowerToColumns(GroupingSql.leaves(step.key())).stream()
                .distinct()
                .toList();
        Term order = rows.lowerToColumns(List.of(step.order())).get(0);
        List<Term> byKey = input.key().stream().toList();
        String shown = "concat_ws(', ', "
                + Sql.list(keys.stream().map(script.text()::json).toList()) + ")";
        String blank = Sql.chain(
                "OR",
                keys.stream()
                        .map(key -> key.is(Kind.STRING)
                                ? "coalesce(" + StringSql.trim(sql, "BOTH", key) + ", '') = ''"
                                : key + " IS NULL")
                        .toList());
        script.report(
                Level.ERROR,
                Code.NO_LATEST.because("latestBy met $0 with a null or blank key."),
                script.now(rows.view(), List.of("count(" + Sql.when(blank, 1) + ")"))
                        .get(0),
                input.key(),
                "concat('its key for latestBy is ', " + shown + ")",
                rows.view() + " WHERE " + blank,
                byKey);

        String latest = script.store(
                first(rows, "rank", WindowSql.partition(keys) + "ORDER BY " + sql.descending(order), 1, "*"),
                script.slot());
        String row = sql.struct(input.type().value(), input.columns());
        String ties = script.define(
                "SELECT $0, min($1) AS $1, $2 AS k FROM $3 GROUP BY $0 HAVING count(*) > 1 AND min($4) <> max($4)",
                Sql.list(keys),
                "tied",
                AggregateSql.extreme(sql, "min", byKey.get(0)),
                script.define("SELECT *, $0 AS tied FROM $1", order, latest),
                row);
        script.report(
                Level.ERROR,
                Code.NO_LATEST.because(
                        "latestBy cannot choose: for $0, another row differs but has the same key and order."),
                script.now(ties, List.of("count(*)")).get(0),
                input.key(),
                Sql.fill("concat($0, ' is tied at ', $1)", shown, script.text().json(order.with("tied"))),
                ties,
                byKey);
        return script.counted(
                script.define(
                        "SELECT $0 FROM (SELECT *, row_number() OVER ($1ORDER BY $2) AS copy FROM $3) t WHERE copy = 1",
                        input.all(),
                        WindowSql.partition(keys),
                        sql.ascending(byKey.get(0)),
                        latest),
                input.type(),
                Script.HEAVY);
    }

    Relation keyBy(Relation given, Step.KeyBy step, StreamType output) {
        Relation input = script.reusable(given);
        Rows rows = Rows.of(script, input).prepare(step.key());
        Term key = rows.lowerToColumns(List.of(step.key())).get(0);
        Term old = input.key().orElseThrow();
        String twins = script.define(
                "SELECT $0 AS new_key, count(*) AS copies, $1 AS first_key, $2 AS last_key FROM $3 GROUP BY $0 HAVING count(*) > 1",
                key,
                AggregateSql.extreme(script.sql(), "min", old),
                AggregateSql.extreme(script.sql(), "max", old),
                rows.view());
        TextSql text = script.text();
        script.report(
                Level.ERROR,
                Code.DUPLICATE_KEY.because("The new key of $0 belongs to another row too."),
                script.now(
                                script.define("SELECT $0 FROM $1 GROUP BY $0 HAVING count(*) > 1", key, rows.view()),
                                List.of("count(*)"))
                        .get(0),
                Optional.of(old.with("first_key")),
                Sql.fill(
                        "concat('the key ', $0, ' occurs ', $1, ' times, last in row ', $2)",
                        text.json(key.with("new_key")),
                        script.sql().cast("copies", Type.STRING),
                        text.json(old.with("last_key"))),
                twins,
                List.of(key.with("new_key")));
        return rows.toRelation(Optional.of(key), input.columns(), output);
    }

    Relation lateness(Relation given, Step.Lateness step) {
        Sql sql = script.sql();
        Relation input = script.reusable(given);
        Term key = input.key().orElseThrow();
        Rows source = Rows.narrowed(script, script.scan(step.source()), List.of(step.time()))
                .aside();
        Term time = source.column(sql.of(Idiom.TO_MICROS, source.lower(step.time())), Type.INTEGER.orNull());
        Term seen = source.column(Ranking.before(source, List.of(), key, "max", time), time.type());

        Rows rows = Rows.narrowed(script, input, List.of(step.key())).prepare(step.key());
        Node.Call window = Nodes.groupers(step.key()).stream()
                .filter(call -> ((Grouper) call.function()).timed())
                .findFirst()
                .orElseThrow();
        Operands settings = Nodes.operands(window.operands());
        if (window.function() == Grouper.SESSION) {
            GroupingSql.lower(rows, Nodes.rewrite(step.key(), PickingSql::withoutInclusion));
        }
        GroupingSql.lower(rows, window.operands().get(0));
        String end = window.function() == Grouper.HOPPING
                ? NumberSql.floorTo(
                                sql.of(
                                        Idiom.TO_MICROS,
                                        rows.column(rows.lower(window.operands().get(0)))),
                                settings.integer(2))
                        + " + " + settings.integer(1)
                : sql.of(Idiom.TO_MICROS, sql.field(rows.lower(window), "end"));
        String late = script.define(
                "SELECT l.k AS late_key, true AS late FROM $0 l JOIN $1 r ON $2 WHERE r.$3 >= l.closes + $4",
                script.define("SELECT k, max($0) AS closes FROM $1 GROUP BY k", end, rows.view()),
                source.view(),
                Sql.same(key.with("l.k"), key.with("r.k")),
                seen,
                step.allowedMicros());
        Relation kept = script.counted(
                script.define(
                        "SELECT $0 FROM $1 LEFT JOIN $2 ON $3 WHERE late IS $4NULL",
                        input.all(),
                        input.view(),
                        late,
                        Sql.same(key, key.with("late_key")),
                        step.keepsLate() ? "NOT " : ""),
                input.type(),
                Script.HEAVY);
        script.figure(
                "",
                "late",
                step.keepsLate() ? kept.rows() : input.rows(),
                step.keepsLate() ? Program.ZERO : kept.rows());
        return kept;
    }

    private static Optional<Node> withoutInclusion(Node node) {
        return node instanceof Node.Call call && call.function() == Grouper.INCLUDING
                ? Optional.of(call.operands().get(0))
                : Optional.empty();
    }
}
